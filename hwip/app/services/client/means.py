"""Kept apart from the ask itself, so that a process that only notifies need not import that."""

from attrs import frozen

from hwip.app.services.client.sender import Sender
from hwip.app.services.courier import Courier
from hwip.app.services.tasks import Tasks
from hwip.app.services.waker import Waker
from hwip.ports.cli import Cli
from hwip.ports.files import Files
from hwip.ports.handover import Handover
from hwip.ports.remote import RemoteMode


@frozen(kw_only=True)
class Means:
    """What asks are made with."""

    courier: Courier
    sender: Sender
    waker: Waker
    cli: Cli
    files: Files
    remote: RemoteMode
    tasks: Tasks
    handover: Handover | None = None
    """Only for a client that asks one question."""
