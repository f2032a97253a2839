"""The terminals that agents run in."""

from collections.abc import Sequence
from typing import Protocol

from hwip.domain.agents.panes import Pane


class Terminal(Protocol):
    """Every method blocks briefly, and raises `NO_TMUX` or `LIST_FAILED`.

    A pane is always addressed by its id, never by a name, which tmux would match by prefix.
    """

    def panes(self) -> list[Pane]:
        """Every pane, with its processes."""

    def screens(self, pane_ids: Sequence[str]) -> dict[str, str]:
        """What each pane shows. One that has gone is left out."""

    def paste(self, pane_id: str, text: str) -> None:
        """Leave copy mode, then paste `text` whole, bracketed if the program asks for that."""

    def enter(self, pane_id: str) -> None:
        """Press Enter in that pane alone."""
