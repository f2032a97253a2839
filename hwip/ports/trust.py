"""What a device keeps between runs: its keys, and state that several processes change."""

from collections.abc import Callable
from typing import Protocol, TypeVar

from hwip.domain.sealing.keys import DeviceKeys, PrivateKey

State = TypeVar("State")


class KeyStore(Protocol):
    """Both methods raise `KEY_UNUSABLE`, and may succeed on a later call."""

    async def load_or_create(self) -> DeviceKeys:
        """Return this device's keys; callers racing to create them get the same ones."""

    async def replace_signing_key(self, key: PrivateKey) -> None:
        """Become a new identity, as a device does each time that it joins an account."""


class Store(Protocol[State]):
    """One value. Both methods raise `STORAGE_FAILED`, and leave what they cannot read alone."""

    async def load(self) -> State: ...

    async def update(self, change: Callable[[State], State]) -> tuple[State, State]:
        """Apply a pure `change` atomically, and return the value before and after it.

        `change` may run twice. If it raises, nothing is stored. A new value is durable on return.
        """
