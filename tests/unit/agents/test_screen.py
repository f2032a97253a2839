import pytest

from hwip.domain.agents.screen import is_unsent, read_screen, takes_input
from tests.support.panes import DIALOG, IDLE, RULE, WORKING

CODEX_APPROVAL = (
    "Would you like to run the following command?\n  $ rm -rf build\n› 1. Yes, proceed (y)\n"
    "  2. No, and tell Codex what to do differently (esc)\n  Press enter to confirm or esc to cancel"
)
GEMINI_APPROVAL = "│ Allow execution of: 'rm'? │\n│ ● 1. Allow once │\n│   2. No │"

SCREENS = [
    ("claude", "idle", IDLE),
    ("claude", "idle", "Do you want me to describe it?\n" + IDLE),
    ("claude", "idle", "❯ half a thought"),
    ("claude", "idle", DIALOG + "\nline" * 10 + "\n" + IDLE),
    ("claude", "working", WORKING),
    ("claude", "working", "✻ Musing (↓ 3.4k tokens)\n" + IDLE),
    ("claude", "working", "✻ Musing… (2m 5s · thinking)\n" + IDLE),
    ("claude", "working", "Compacting conversation"),
    ("claude", "blocked", DIALOG),
    ("claude", "blocked", "Pick\n❯ 1. Red\n  2. Blue\nEnter to select · ↑/↓ to navigate · Esc"),
    ("claude", "blocked", "Would you like to proceed?\n ❯ 1. Yes, auto-accept edits\n   2. No"),
    (
        "claude",
        "blocked",
        "Trust this folder?\n ❯ No, exit\n   Yes\n enter to confirm · esc to cancel",
    ),
    ("claude", "covered", DIALOG + "\nShowing detailed transcript · ctrl+o to toggle"),
    ("claude", "unknown", ""),
    ("claude", "unknown", "user@host:~$"),
    ("codex", "idle", "› Ask anything\n  ? for shortcuts"),
    ("codex", "working", "• Working (3s • esc to interrupt)\n› \n  ? for shortcuts"),
    ("codex", "blocked", CODEX_APPROVAL),
    ("codex", "blocked", "Hooks need review\nenter confirm"),
    ("codex", "blocked", "Usage limit reached\nenter select"),
    ("codex", "blocked", "Trust this folder?\nenter continue"),
    ("codex", "unknown", "Something new · esc\n? for shortcuts"),
    ("gemini", "idle", "│ > Type your message or @path │"),
    ("gemini", "idle", GEMINI_APPROVAL + "\n│ > Type your message │"),
    ("gemini", "working", "⠏ Thinking (esc to cancel, 2s)\n│ > Type your message │"),
    ("gemini", "blocked", GEMINI_APPROVAL),
    ("gemini", "blocked", "Do you trust the files in this folder?"),
    ("pi", "idle", "~/api\n7.5%/200k (auto)"),
    ("pi", "idle", "?/1.0M"),
    ("pi", "working", "── ⠹ Working...\n7.5%/200k"),
    ("pi", "blocked", "↑↓ navigate  enter select  escape/ctrl+c cancel\n7.5%/200k"),
    ("opencode", "blocked", "Permission required\nAllow once  Reject"),
    ("opencode", "working", "esc interrupt"),
    ("opencode", "unknown", "ready"),
    ("droid", "unknown", IDLE),
]


@pytest.mark.parametrize(("kind", "reading", "screen"), SCREENS)
def test_a_screen_is_read_and_takes_input_unless_it_waits_for_a_choice(kind, reading, screen):
    assert read_screen(kind, screen + "\n\n") == reading
    assert takes_input(kind, screen) == (reading not in ("blocked", "covered"))


@pytest.mark.parametrize("kind", ["claude", "codex", "gemini", "pi", "droid"])
@pytest.mark.parametrize(
    "screen",
    [
        DIALOG,
        CODEX_APPROVAL,
        GEMINI_APPROVAL,
        "❯ an earlier prompt\n允许吗\n  1. 是\n❯ 2. 否",
        "esc to interrupt\n" + DIALOG,
        "> 1) Allow\n" + "  a long wrapped option\n" * 15 + "  2) Deny",
        "Overwrite the file? [y/N]",
        "Run it\nPress Enter to continue",
    ],
)
def test_a_dialog_that_no_rule_names_takes_no_input_either(kind, screen):
    assert not takes_input(kind, screen)


def test_a_numbered_list_that_we_pasted_or_that_was_sent_earlier_is_no_menu():
    box = f"{RULE}\n❯ 1. yes\n  2. no\n{RULE}"
    assert takes_input("claude", box, pasted="1.  yes\n2. no")
    assert not takes_input("claude", box, pasted="something else")
    assert takes_input("claude", f"❯ 1. yes\n  2. no\nDone.\n{IDLE}")


def test_quoting_a_dialog_in_a_message_does_not_hide_the_real_one():
    assert not takes_input("claude", DIALOG, pasted="1. Yes\n" + DIALOG)


@pytest.mark.parametrize(
    ("filled", "now", "unsent"),
    [
        ("› go\n\n90% left", "› go\n\n\n90% left", True),
        ("› go\n90% left", "› go\n› \n90% left", False),
        ("› go\n90% left", "esc to interrupt\n› go\n90% left", False),
        ("› \n90% left", "› \n90% left", False),
        ("› go", "› go", False),
        ("", "", False),
    ],
)
def test_enter_was_swallowed_only_if_the_box_still_holds_the_paste(filled, now, unsent):
    assert is_unsent("codex", empty="› \n90% left", filled=filled, now=now) == unsent
