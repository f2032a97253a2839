"""The desk's side of an agent's prompt, while a hook holds it."""

from typing import Literal, Protocol

Parting = Literal["answered_at_desk", "cancelled", "exited"]


class Prompt(Protocol):
    def parting(self) -> Parting | None:
        """Why the phone should no longer have it, or None while it should."""
