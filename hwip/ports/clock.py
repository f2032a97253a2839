"""Time, so that tests need not wait for it."""

from typing import Protocol

import anyio


class Clock(Protocol):
    def now(self) -> float:
        """Unix time. It is wall time, so a deadline also passes while a laptop sleeps."""

    async def sleep(self, seconds: float, wake: anyio.Event | None = None) -> None:
        """Return when `now` has moved on by `seconds`, or as soon as `wake` is set."""
