"""Each check of the fault trials can fail, and an honest ending fails none."""

import pytest

from hwip import Chosen, HwipError, TimedOut, Typed
from tests.support.faults.ledger import Entry

YES = Chosen("yes")
ANSWERED = {
    "ending": YES,
    "is_hurried": True,
    "shown": 1,
    "given": YES,
    "taken": True,
    "settled": True,
}
UNTOUCHED = {"given": None, "taken": False, "settled": False}
UNSENT = HwipError("SEALED_ASK_FAILED", "nothing was sent")
IN_DOUBT = HwipError("SEND_UNCONFIRMED", "the question may have been sent")


@pytest.mark.parametrize(
    ("facts", "breach"),
    [
        ({}, None),
        ({"ending": TimedOut("yes")} | UNTOUCHED, None),
        ({"ending": TimedOut("yes"), "taken": False}, None),
        ({"ending": IN_DOUBT} | UNTOUCHED, None),
        ({"ending": UNSENT, "shown": 0} | UNTOUCHED, None),
        ({"ending": None} | UNTOUCHED, "a call never ended"),
        ({"shown": 2}, "shown twice"),
        ({"ending": UNSENT} | UNTOUCHED, "shown, though its sender was told that it was not sent"),
        ({"ending": IN_DOUBT, "in_calm": True} | UNTOUCHED, "no recovery"),
        ({"ending": TimedOut("yes")}, "an acknowledged answer was lost"),
        ({"ending": IN_DOUBT}, "an acknowledged answer was lost"),
        (
            {"ending": TimedOut(), "taken": False, "is_hurried": False},
            "an answer was not delivered in ample time",
        ),
        (
            {"ending": TimedOut(), "shown": 0, "is_hurried": False} | UNTOUCHED,
            "an acknowledged message was never shown",
        ),
        ({"attachment": b"photo"}, "an acknowledged file was lost"),
        (
            {"ending": TimedOut(), "taken": False, "settled": False},
            "an answer is stuck on the phone",
        ),
        (UNTOUCHED, "silence became a choice"),
        ({"ending": Chosen("no")}, "an answer went to the wrong question"),
        ({"ending": Typed("one"), "given": Typed("two")}, "an answer went to the wrong question"),
        ({"taken": False}, "an answer was used, though the phone was told otherwise"),
    ],
)
def test_each_breach_is_named(facts, breach):
    assert list(Entry("n0", **ANSWERED | facts).breaches()) == ([breach] if breach else [])
