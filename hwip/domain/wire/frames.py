"""Socket frames. They only wake a reader: what it then reads over HTTP is the truth."""

from enum import StrEnum
from typing import Any

from attrs import field, frozen

REFUSED_CLOSE_CODES = frozenset({4001, 4002, 4003})


class FrameType(StrEnum):
    PING = "ping"
    PONG = "pong"
    RESPONDED = "hook.responded"
    CANCELLED = "hook.cancelled"
    PUSH_NEW = "push.new"
    PRESENCE = "listener.presence"
    PRESENCE_ACK = "listener.presence.ack"
    PRESENCE_ERROR = "listener.presence.error"
    KEY_CHANGED = "device.publicKey.changed"
    SESSIONS = "listener.sessions"
    SESSION_NAMES = "listener.sessions.names"
    SESSIONS_ACK = "listener.sessions.ack"
    SESSIONS_ERROR = "listener.sessions.error"
    EPHEMERAL = "ephemeral"
    FEED_CHANGED = "feed.changed"
    DEVICES_CHANGED = "devices.changed"
    ROOM_CHANGED = "room.changed"


@frozen
class Frame:
    type: str
    data: Any = field(default=None, repr=False)
    message: str | None = None

    def get(self, key: str) -> Any:
        """One value of `data`, whatever shape the sender gave it."""
        return self.data.get(key) if isinstance(self.data, dict) else None
