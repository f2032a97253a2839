"""The way out of the relay to push services and doorbells."""

from collections.abc import Mapping
from typing import Protocol

from attrs import frozen

from hwip.domain.wire.alerts import Subscribe


@frozen
class Reply:
    """What a service said. With no `status` it said nothing, and `reason` is why."""

    status: int | None
    reason: str = ""
    repeatable: bool = False
    """It did not take the alert but may later, so trying again cannot buzz twice."""

    @property
    def accepted(self) -> bool:
        return self.status is not None and 200 <= self.status < 300


class AlertSender(Protocol):
    """Sending takes bounded time, follows no redirect, and reports any failure as a `Reply`.

    It connects only where `hwip.domain.alerts.destinations` allows.
    """

    @property
    def vapid_public_key(self) -> str:
        """The key that browsers subscribe with, in unpadded base64url."""

    async def admit(self, url: str) -> None:
        """Raise `INVALID_INPUT` if alerts may not go there. Connects nowhere."""

    async def push(
        self, subscription: Subscribe, message: bytes, *, ttl: int, urgent: bool, contact: str
    ) -> Reply:
        """Encrypt and send a Web Push message. `contact` is the relay's URL."""

    async def ring(self, url: str, headers: Mapping[str, str], body: bytes) -> Reply:
        """POST to a doorbell."""

    async def close(self) -> None: ...
