"""What agents write down about their own sessions."""

from typing import Protocol

from hwip.domain.agents.sessions import LocalSession, Provider


class Transcripts(Protocol):
    """Read-only. A file that is missing or unreadable is no error: there is just nothing known."""

    def provider(self, session: LocalSession) -> Provider:
        """What the agent calls this session."""

    def tail(self, session: LocalSession) -> tuple[bytes, bool] | None:
        """The lines at the transcript's end, and whether more lies before them."""
