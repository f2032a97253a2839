import pytest

from hwip.domain.ask.answer import Chosen, TimedOut, Typed
from hwip.domain.errors import HwipError
from hwip.domain.hooks import cards
from hwip.domain.hooks.choices import answered, choices
from hwip.domain.hooks.events import parse_fields, read_event
from tests.support.hook_events import (
    CHECKS,
    DATABASE,
    RULE,
    decision,
    event,
    notification,
    permission,
    questions,
    ran,
)


def card_for(fields, agent="claude"):
    return cards.permission_card(read_event(agent, fields), "shop", 600)


def decided(fields, answer, agent="claude"):
    return cards.permission_decision(read_event(agent, fields), card_for(fields, agent), answer)


def ids(card):
    return [action.id for action in card.actions]


def test_a_command_card_has_the_command_then_every_other_field_and_no_fallback():
    fields = permission("TOKEN=abcdefgh12345 ./deploy *")
    fields["tool_input"] |= {"dangerouslyDisableSandbox": True}
    card = card_for(fields)
    assert card.title == "shop · Claude: allow Bash?"
    assert card.body == (
        "Command:\n```\nTOKEN=abcdefgh12345 ./deploy *\n```\n\n"
        "```\ndescription: Run the tests\ndangerouslyDisableSandbox: true\nworking folder: /src/shop\n```"
    )
    assert (ids(card), card.fallback, card.accepts_exit) == (["allow", "deny"], None, False)


def test_an_edit_card_has_the_file_and_both_texts_exactly():
    edit = {"file_path": "/a.py", "old_string": "a\n\tb\n", "new_string": "", "replace_all": True}
    assert card_for(permission(tool_name="Edit", tool_input=edit, cwd="")).body == (
        "```\nfile_path: /a.py\nreplace_all: true\n```\n\n"
        "Replace (2 lines):\n```\na\n\tb\n\n```\n\nWith:\n```\n\n```"
    )


def test_a_subagent_is_named_and_a_tool_may_have_no_input():
    card = card_for(
        permission(tool_name="Tidy", tool_input={}, cwd="", agent_id="a1", agent_type="Plan")
    )
    assert (card.title, card.body) == ("shop · Claude (Plan): allow Tidy?", "")


@pytest.mark.parametrize("hidden", "\r\x1b\x00\u202e\u200b\u00a0\u2028\u3164\ud800\U000e0041")
def test_a_character_that_draws_nothing_is_named(hidden):
    assert (
        f"删除 ls⟨U+{ord(hidden):04X}⟩\n rm" in card_for(permission(f"删除 ls{hidden}\n rm")).body
    )


def test_a_command_cannot_close_its_own_block_nor_a_key_forge_a_line():
    fields = permission("ls\n````\n<!-- rm -rf ~ -->")
    fields["tool_input"]["a\nworking folder"] = "b\nc"
    body = card_for(fields).body
    assert "(3 lines):\n`````\nls\n````\n<!-- rm -rf ~ -->\n`````" in body
    assert '"a\\nworking folder": "b\\nc"' in body


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        (Chosen("allow"), decision(behavior="allow")),
        (Chosen("always"), decision(behavior="allow", updatedPermissions=[RULE])),
        (
            Chosen("deny"),
            decision(behavior="deny", message="The user denied this from their phone."),
        ),
        (Typed("allow"), decision(behavior="deny", message="allow")),
        (Chosen("other"), None),
        (TimedOut("allow"), None),
    ],
)
def test_only_a_button_allows(answer, expected):
    assert decided(permission(permission_suggestions=[RULE]), answer) == expected


@pytest.mark.parametrize(
    ("suggestion", "words"),
    [
        (RULE, "in this project:\n```\nBash(npm test *)\n```"),
        (RULE | {"rules": [{"toolName": "WebSearch"}]}, "every use of WebSearch"),
        (
            {"type": "addDirectories", "directories": ["/x"], "destination": "session"},
            "access to /x",
        ),
        ({"type": "setMode", "mode": "acceptEdits", "destination": "session"}, "every edit"),
    ],
)
def test_always_grants_the_one_suggestion_that_the_card_spells_out(suggestion, words):
    fields = permission(
        permission_suggestions=["junk", suggestion, RULE | {"destination": "userSettings"}]
    )
    assert words in card_for(fields).body
    assert decided(fields, Chosen("always")) == decision(
        behavior="allow", updatedPermissions=[suggestion]
    )


@pytest.mark.parametrize(
    ("agent", "suggestion"),
    [
        ("codex", RULE),
        ("claude", {"type": "setMode", "mode": "bypassPermissions", "destination": "session"}),
        ("claude", RULE | {"behavior": "deny"}),
        ("claude", RULE | {"destination": "elsewhere"}),
        ("claude", RULE | {"rules": [*RULE["rules"], {"odd": 1}]}),
        ("claude", RULE | {"rules": []}),
    ],
)
def test_always_is_not_offered_for_what_cannot_be_spelt_out_or_granted(agent, suggestion):
    fields = permission(permission_suggestions=[suggestion])
    assert ids(card_for(fields, agent)) == ["allow", "deny"]
    assert decided(fields, Chosen("always"), agent) is None


def test_an_approved_plan_goes_back_with_its_input():
    fields = permission(tool_name="ExitPlanMode", tool_input={"plan": "1. Do it"})
    assert decided(fields, Chosen("allow")) == decision(
        behavior="allow", updatedInput={"plan": "1. Do it"}
    )


def test_what_is_too_long_can_be_denied_but_never_allowed():
    long = read_event("claude", permission("x" * 60_000, permission_suggestions=[RULE]))
    with pytest.raises(HwipError, match="nothing was sent"):
        cards.permission_card(long, "shop", 600)
    card = cards.oversized_card(long, "shop", 600)
    assert ids(card) == ["deny"]
    assert "too long to show whole" in card.body
    assert cards.permission_decision(long, card, Chosen("allow")) is None
    assert cards.permission_decision(long, card, Chosen("always")) is None


def asked(*items, **more):
    return choices(read_event("claude", questions(*items, **more)), "shop", 600)


def test_each_multiple_choice_question_is_a_card_with_its_options_whole():
    wordy = {"label": "😀" * 80, "preview": "a\n b"}
    first, second = asked(DATABASE | {"options": [*DATABASE["options"], wordy]}, CHECKS)
    assert first.card.title == "shop · Claude: Which database? (1/2)"
    assert first.card.body == (
        f"Which database?\n\n1. SQLite: One file\n\n2. Postgres\n\n3. {'😀' * 80}\n\n```\na\n b\n```"
    )
    assert [action.label for action in first.card.actions] == ["SQLite", "Postgres", "😀" * 50]
    assert first.read(Chosen("3")) == "😀" * 80
    assert "type their numbers" in second.card.body


@pytest.mark.parametrize(
    ("item", "answer", "pick"),
    [
        (DATABASE, Chosen("2"), "Postgres"),
        (DATABASE, Typed("2"), "2"),
        (DATABASE, Typed(" "), None),
        (DATABASE, TimedOut(), None),
        (CHECKS, Typed("3, 1 3"), "Tests, Lint"),
        (CHECKS, Typed("1，2"), "Lint, Types"),
        (CHECKS, Typed("1 and fuzzing"), "1 and fuzzing"),
    ],
)
def test_a_pick_is_a_label_or_the_users_own_words(item, answer, pick):
    assert asked(item)[0].read(answer) == pick


def test_before_the_dialog_answers_and_denials_take_that_events_shape():
    early = read_event("claude", questions(DATABASE, name="PreToolUse"))
    assert answered(early, asked(DATABASE), ["SQLite"])["hookSpecificOutput"] == {
        "hookEventName": "PreToolUse",
        "permissionDecision": "allow",
        "updatedInput": {"questions": [DATABASE], "answers": {"Which database?": "SQLite"}},
    }
    denial = cards.permission_decision(early, cards.oversized_card(early, "shop", 600), Typed("No"))
    assert denial["hookSpecificOutput"]["permissionDecision"] == "deny"


@pytest.mark.parametrize("items", [[], ["text"], [DATABASE | {"options": [{"label": " "}]}]])
def test_questions_of_an_unknown_shape_are_left_to_the_desk(items):
    with pytest.raises(HwipError, match="unknown shape"):
        asked(*items)


@pytest.mark.parametrize(
    "fields",
    [{}, event("SubagentStop"), event("PreToolUse", tool_name="Bash"), notification("idle_prompt")],
)
def test_events_of_no_use_are_ignored(fields):
    assert read_event("claude", fields) is None


@pytest.mark.parametrize("data", [b"", b"[]", b"{", b"\xff", b"[" * 100_000])
def test_stdin_that_is_not_an_object_is_refused(data):
    with pytest.raises(HwipError, match="one JSON object"):
        parse_fields(data)


def test_a_request_without_its_input_is_not_shown_as_an_empty_one():
    with pytest.raises(HwipError, match="tool_input"):
        read_event("claude", permission(tool_input="ls"))


def test_a_call_is_recognised_again_when_its_tool_has_run():
    def call(fields):
        return read_event("claude", fields).call

    with_answers = {"questions": [DATABASE], "answers": {"Which database?": "SQLite"}}
    assert call(permission("ls")) == call(ran("ls")) != call(ran("ls -l"))
    assert call(questions(DATABASE)) == call(
        ran(tool_name="AskUserQuestion", tool_input=with_answers)
    )
    assert call(ran(tool_name="Read", tool_input={"a": 1})) != call(
        ran(tool_name="Read", tool_input=2)
    )
    assert "ls" not in repr(read_event("claude", permission("ls")))


@pytest.mark.parametrize(
    ("tool", "use"),
    [
        ("mcp__hwip__hwip_ask", "phone"),
        ("mcp__plugin_hwip_hwip__hwip_notify", "phone"),
        ("mcp_hwip_hwip_ask_wait", "phone"),
        ("mcp__hwip__hwip_file", "change"),
        ("mcp__other__hwip_ask", "change"),
        ("Grep", "read"),
    ],
)
def test_a_tool_reads_changes_or_only_reaches_the_phone(tool, use):
    assert read_event("claude", ran(tool_name=tool)).tool_use == use
