import pytest
from attrs import evolve

from hwip.domain.wire import rooms as wire
from hwip.domain.wire.pushes import SEND_PUSH, Send
from tests.support.rooms import refused

pytestmark = pytest.mark.anyio


async def stored_bytes(office):
    [account] = await office.account.relay.core.store.read(lambda tx: tx.accounts.all())
    return account.stored_bytes


async def test_a_removed_room_leaves_nothing_and_spares_the_others(office, nova):
    other = await office.room("Other")
    await office.join("nova", other)
    await nova.desk.send(other, "stays")
    before = await stored_bytes(office)
    nova.files["/shot.png"] = b"pixels"
    sent = await nova.desk.send_file(office.cid, "/shot.png", caption="look")
    await office.card()

    await office.person.call(wire.REMOVE_ROOM, wire.RoomRef(cid=office.cid))
    with refused("FORBIDDEN"):
        await nova.desk.get_attachment(sent.attachment.id)
    await office.account.relay.sweep()
    assert office.cid not in office.account.relay.core.store.dump()
    assert (office.blobs.files, await stored_bytes(office)) == ({}, before)
    assert [room.id for room in await nova.desk.list_rooms()] == [other]
    assert (await nova.desk.read_room(other)).messages[0].body == "stays"


async def test_rooms_stop_at_half_the_accounts_storage_and_the_phone_is_still_reached(office, nova):
    core = office.account.relay.core
    core.limits = evolve(core.limits, message_bytes=20_000)
    first = await nova.desk.send(office.cid, "字" * 3_000)
    with refused("QUOTA_EXCEEDED", "hwip room remove"):
        await nova.desk.send(office.cid, "字" * 1_000)
    with refused("QUOTA_EXCEEDED"):
        await office.card()
    await office.person.call(SEND_PUSH, Send(type="clipboard", body="x" * 5_000))

    await office.person.call(
        wire.DELETE_MESSAGE, wire.MessageRef(cid=office.cid, message_id=first.id)
    )
    await nova.desk.send(office.cid, "字" * 1_000)
