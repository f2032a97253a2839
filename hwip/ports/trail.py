"""What the listener leaves on its computer, for hooks and for the user."""

from typing import Protocol

from hwip.domain.agents.sessions import LocalSession


class Trail(Protocol):
    """Nothing here raises: a full disk does not stop a message."""

    def typing(self, session: LocalSession, text: str, now: float) -> None:
        """Tell an agent's hooks that this prompt is remote, or log a shell's command."""

    def withheld(self, session: LocalSession, text: str, now: float) -> None:
        """Tell the hooks that the prompt is not coming after all."""

    def sweep(self, now: float) -> None:
        """Delete the attachments that are over a day old."""
