"""What each end of a run saw, and the promises that it is held to."""

import re
from collections import Counter

from attrs import Factory, define

from hwip.domain.ask.answer import Chosen, TimedOut, Typed
from hwip.domain.errors import HwipError


@define
class Entry:
    """One question or notification. Its title is unique, and so is whatever answers it."""

    title: str
    is_question: bool = True
    attachment: bytes | None = None
    """What goes along as a file: with a notification, or with the answer to a question."""
    is_hurried: bool = False
    """A question that an outage can outlast, so the phone may never show it."""
    in_calm: bool = False
    """Sent after the last fault, so it has no excuse."""

    ending: object = None
    """What the caller got: a result or a `HwipError`."""
    shown: int = 0
    given: Chosen | Typed | None = None
    taken: bool = False
    """The phone was told that the relay has its answer."""
    settled: bool = False
    """The phone was told what became of its answer."""
    attachment_got: bytes | None = None
    push_id: str | None = None

    @property
    def is_answered(self):
        return isinstance(self.ending, Chosen | Typed)

    @property
    def is_sent(self):
        return self.ending is not None and not isinstance(self.ending, HwipError)

    @property
    def outcome(self):
        if self.ending is None:
            return "never ended"
        if isinstance(self.ending, HwipError):
            unsent = re.search("nothing was sent|was not sent", self.ending.message)
            return "failed unsent" if unsent else "failed in doubt"
        if not self.is_question:
            return "sent"
        return "timed out" if isinstance(self.ending, TimedOut) else "answered"

    def breaches(self):
        if self.ending is None:
            yield "a call never ended"
        if self.shown > 1:
            yield "shown twice"
        if self.shown and self.outcome == "failed unsent":
            yield "shown, though its sender was told that it was not sent"
        if self.in_calm and not (self.is_answered if self.is_question else self.is_sent):
            yield "no recovery"
        if self.is_question:
            yield from self._answer_breaches()
        if self.is_sent and not self.shown and not self.is_hurried:
            yield "an acknowledged message was never shown"
        arrived = self.is_answered if self.is_question else self.shown
        if arrived and self.attachment_got != self.attachment:
            yield "an acknowledged file was lost"

    def _answer_breaches(self):
        if self.taken and not self.is_answered:
            yield "an acknowledged answer was lost"
        elif self.shown and not self.is_answered and self.is_sent and not self.is_hurried:
            yield "an answer was not delivered in ample time"
        if self.given is not None and not self.settled:
            yield "an answer is stuck on the phone"
        if self.is_answered and self.given is None:
            yield "silence became a choice"
        elif self.is_answered and _words(self.ending) != _words(self.given):
            yield "an answer went to the wrong question"
        elif self.is_answered and not self.taken:
            yield "an answer was used, though the phone was told otherwise"


def _words(answer):
    return answer.action_id if isinstance(answer, Chosen) else answer.text


@define
class Ledger:
    name: str
    entries: dict[str, Entry] = Factory(dict)
    struck: Counter = Factory(Counter)
    hit: Counter = Factory(Counter)
    """The faults that met traffic."""
    lost_replies: Counter = Factory(Counter)
    acknowledged: set = Factory(set)
    """The id of every push that the relay said it had."""
    stored: list = Factory(list)
    """Every push on the relay at the end."""
    complaints: list = Factory(list)
    """Crashes, status 500, and messages that the phone refused."""

    def outcomes(self, *, questions):
        entries = self.entries.values()
        return Counter(e.outcome for e in entries if e.is_question == questions and not e.in_calm)

    def breaches(self):
        found = [
            f"{breach}: {entry.title}, which ended in {entry.ending!r}"
            for entry in self.entries.values()
            for breach in entry.breaches()
        ]
        copies = Counter(push.body for push in self.stored)
        found += [f"stored twice: {push.push_id}" for push in self.stored if copies[push.body] > 1]
        gone = self.acknowledged - {push.push_id for push in self.stored}
        found += [f"an acknowledged message is not on the relay: {id}" for id in sorted(gone)]
        return found + self.complaints
