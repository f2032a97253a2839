"""Composition roots for the relay: in memory, on a database, and served."""

import os

from hwip.adapters.sql.sqlite import MemoryStore
from hwip.app.services.relay.core import Core
from hwip.app.services.relay.gateway import Relay
from hwip.domain.wire.limits import Limits
from hwip.ports.clock import Clock


def memory_relay(
    clock: Clock, *, limits: Limits | None = None, public_url: str | None = None
) -> Relay:
    """A whole relay with no file, thread or background task."""
    store = MemoryStore()
    core = Core(
        store=store,
        clock=clock,
        random_bytes=os.urandom,
        limits=limits or Limits(),
        public_url=public_url,
    )
    return Relay(core, store)
