"""`command-seq`: the one counter that every sender on this computer shares."""

from collections.abc import Callable
from pathlib import Path

from hwip.adapters.files.atomic import write_atomic
from hwip.adapters.files.store import locked, read_if_there


class FileCommandNumbers:
    def __init__(self, folder: Path) -> None:
        self._path = folder / "command-seq"

    async def load(self) -> int:
        digits = (read_if_there(self._path) or b"").strip()
        return int(digits[:20]) if digits.isdigit() else 0

    async def update(self, change: Callable[[int], int]) -> tuple[int, int]:
        async with locked(self._path.with_suffix(".lock"), wait=2, stale=5, poll=0.05):
            before = await self.load()
            write_atomic(self._path, f"{(after := change(before))}\n", durable=True)
        return before, after
