"""How a question passes from a process that was killed to the next one that asks the same."""

from typing import Protocol

from attrs import frozen


@frozen(kw_only=True)
class Posted:
    """What it takes to wait for a question's answer and to believe it. It holds no wording."""

    event_id: str
    ask_id: str
    digest: str
    recipients: dict[str, str]
    deadline: float


class Handover(Protocol):
    """One question's place, which no other living process holds. Neither method raises."""

    def find(self) -> Posted | None:
        """What an earlier process left here."""

    def leave(self, posted: Posted | None) -> None:
        """Replace that. None says that there is nothing to take over."""
