"""One project's remote mode, which asks switch and hooks read."""

from typing import Protocol

from hwip.domain.remote import RemoteState


class RemoteMode(Protocol):
    def switch(self, state: RemoteState, now: float) -> None:
        """Enter the mode afresh, or leave it. Never raises: an answer matters more than this."""

    def is_remote(self, now: float) -> bool:
        """Whether the mode was entered less than `MODE_SECONDS` ago and not left since."""
