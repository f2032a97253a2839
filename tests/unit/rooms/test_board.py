import pytest
from attrs import evolve

from hwip.domain.errors import HwipError
from hwip.domain.rooms import board
from hwip.domain.wire.rooms import AddTask, AdvanceTask, TakeTask

LEASE = 7200
OPEN = board.add("task_1", AddTask(cid="room_1", title="Fix login"), "owner", 0, 0)
WORKING = evolve(OPEN, state="working", owner="nova", window_id="w1")
DONE = evolve(WORKING, state="done")
FAILED = evolve(WORKING, state="failed")
STEPS = ["progress", "sub", "subdone", "done", "fail"]


def take(card, by="tora", title="Fix the token refresh", window="w2", now=1):
    return board.take(card, TakeTask(task_id="t", title=title, window_id=window), by, now, LEASE)


def step(card, action, by="nova", window="w1", now=1, **fields):
    request = AdvanceTask(task_id="t", action=action, window_id=window, **fields)
    return board.advance(card, request, by, now)


def refusal(change, *arguments, **keywords):
    with pytest.raises(HwipError) as caught:
        change(*arguments, **keywords)
    return caught.value


def test_a_card_is_open_unless_its_author_claims_it():
    request = AddTask(cid="room_1", title="Fix login", claim=True, window_id="w1")
    started = board.add("task_1", request, "nova", 0, 0)
    assert (OPEN.state, OPEN.owner) == ("open", None)
    assert started == evolve(WORKING, created_by="nova")


def test_a_full_board_takes_no_more():
    request = AddTask(cid="room_1", title="One more")
    assert refusal(board.add, "task_1", request, "nova", 0, 500).code == "CONFLICT"


def test_taking_a_card_rewrites_its_title():
    taken = take(OPEN)
    assert (taken.state, taken.owner, taken.title) == ("working", "tora", "Fix the token refresh")


@pytest.mark.parametrize("title", ["", "  ", "Fix login", " fix  LOGIN "])
def test_taking_needs_a_title_that_differs(title):
    assert refusal(take, OPEN, title=title).code == "TITLE_REQUIRED"


@pytest.mark.parametrize(
    ("card", "by", "window", "words"),
    [
        (WORKING, "tora", "w2", "nova has this card"),
        (WORKING, "nova", "w2", "Another window named nova"),
        (WORKING, "nova", "w1", "You already have"),
        (DONE, "tora", "w2", "as done"),
        (FAILED, "tora", "w2", "as failed"),
    ],
)
def test_a_held_card_names_its_owner_whatever_the_title(card, by, window, words):
    error = refusal(take, card, by=by, window=window, title=card.title)
    assert (error.code, error.details) == ("TASK_TAKEN", {"owner": "nova"})
    assert words in error.message


def test_a_silent_owner_loses_the_card_and_cannot_finish_it_late():
    assert refusal(take, WORKING, now=LEASE - 1).code == "TASK_TAKEN"
    assert WORKING.shown(LEASE, LEASE).stale
    for heir in ("tora", "nova"):
        taken = take(WORKING, by=heir, now=LEASE)
        assert refusal(step, taken, "done").code == "NOT_OWNER"


def test_progress_renews_the_claim_and_an_ended_card_never_lapses():
    renewed = step(WORKING, "progress", now=LEASE - 1, note="half way")
    assert renewed.progress == "half way"
    assert refusal(take, renewed, now=LEASE + 1).code == "TASK_TAKEN"
    assert refusal(take, DONE, now=LEASE * 9).code == "TASK_TAKEN"


@pytest.mark.parametrize("action", STEPS)
@pytest.mark.parametrize(
    ("card", "by", "window", "code"),
    [
        (OPEN, "nova", "w1", "NOT_OWNER"),
        (WORKING, "tora", None, "NOT_OWNER"),
        (WORKING, "nova", "w2", "NOT_OWNER"),
        (DONE, "nova", "w1", "CONFLICT"),
        (FAILED, "nova", "w1", "CONFLICT"),
    ],
)
def test_only_the_owner_changes_a_card_and_only_until_it_ends(action, card, by, window, code):
    assert refusal(step, card, action, by=by, window=window).code == code


@pytest.mark.parametrize(("action", "state"), [("done", "done"), ("fail", "failed")])
def test_a_restarted_window_can_end_its_card(action, state):
    assert step(WORKING, action, window=None).state == state


def test_subtasks_are_ticked_one_by_one():
    card = step(step(WORKING, "sub", title="Test"), "sub", title="Patch")
    card = step(card, "subdone", sub_id="sub_2")
    assert [(s.title, s.done) for s in card.subtasks] == [("Test", False), ("Patch", True)]
    assert "sub_1, sub_2" in refusal(step, card, "subdone", sub_id="sub_3").message
    assert refusal(step, card, "sub").code == "TITLE_REQUIRED"
    full = evolve(card, subtasks=card.subtasks * 25)
    assert refusal(step, full, "sub", title="More").code == "CONFLICT"


def test_the_person_releases_a_stuck_or_failed_card():
    assert board.release(WORKING, "owner", 0) == board.release(FAILED, "owner", 0) == OPEN
    assert refusal(board.release, WORKING, "tora", 0).code == "FORBIDDEN"
    assert refusal(board.release, DONE, "owner", 0).code == "CONFLICT"
