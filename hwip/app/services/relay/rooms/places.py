"""The caller's place in a room."""

from attrs import frozen

from hwip.app.services.relay.core import announce
from hwip.domain.errors import Code, HwipError
from hwip.domain.wire.frames import FrameType
from hwip.ports.rooms import Member, StoredRoom
from hwip.ports.rows import Key
from hwip.ports.store import Tx


@frozen
class Place:
    room: StoredRoom
    member: Member


def uid_of(key: Key) -> str:
    return key.desk_id or key.account_id


def enter(tx: Tx, key: Key, cid: str | None, what: str = "room") -> Place:
    """The refusal is the same whether the room is someone else's or does not exist."""
    if cid and (member := tx.rooms.member(cid, uid_of(key))) and (room := tx.rooms.get(cid)):
        return Place(room, member)
    where = "you are not in it" if what == "room" else "you are not in its room"
    raise HwipError(Code.FORBIDDEN, f"There is no such {what}, or {where}.")


def changed(tx: Tx, room: StoredRoom) -> None:
    members = tuple(member.uid for member in tx.rooms.members(room.cid))
    announce(tx, room.account_id, FrameType.ROOM_CHANGED, {"cid": room.cid}, desks=members)
