"""Where the relay keeps the bytes of stored files."""

from collections.abc import AsyncIterable, AsyncIterator, Sequence
from contextlib import AbstractAsyncContextManager
from typing import Protocol


class Blobs(Protocol):
    """Keys are the relay's own: letters, digits, `_` and `-`. A store that fails is `UNAVAILABLE`.

    No method holds more than a few MiB of a file in memory.
    """

    async def put(self, key: str, size: int, content: AsyncIterable[bytes]) -> None:
        """Store the `size` bytes of `content` durably, or store nothing.

        An error from `content` passes through. Nobody can read a part of the file.
        """

    def get(self, key: str) -> AbstractAsyncContextManager[AsyncIterator[bytes]]:
        """Stream a file. Entering raises `NOT_FOUND` if there is none."""

    async def delete(self, keys: Sequence[str]) -> None:
        """Remove those that exist. Safe to repeat, and to race."""

    async def tidy(self, before: float) -> None:
        """Remove what killed processes left of uploads last written to before that Unix time."""
