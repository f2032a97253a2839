import pytest

from hwip.domain.errors import Lost
from hwip.domain.wire.devices import (
    LIST_DEVICES,
    REPORT_SESSIONS,
    SET_ALIAS,
    SET_AUTO_NAME,
    ReportSessions,
    Session,
    SetAlias,
    SetAutoName,
)
from hwip.domain.wire.frames import Frame
from hwip.domain.wire.pushes import READ_PUSH, SEND_PUSH, PushRef, Receipt
from hwip.domain.wire.route import Nothing
from tests.support.wire import COMPUTER, command, frames_so_far, next_frame, public_key, refusal

pytestmark = pytest.mark.anyio

LISTENER = {"deviceId": COMPUTER, "listenerNickname": "desk"}
NAME = "hwip-한 글.%41?#"


async def device(me, device_id=COMPUTER):
    return next(
        d for d in (await me.phone.call(LIST_DEVICES, Nothing())).data if d.device_id == device_id
    )


async def names(me):
    return [session.name for session in (await device(me)).agent_sessions]


async def report(socket, kind="listener.sessions", **data):
    await socket.send(Frame(kind, data))
    return await next_frame(socket, "listener.sessions.ack", "listener.sessions.error")


def post_report(me, *sessions):
    request = ReportSessions(
        device_id=COMPUTER, sessions=tuple(Session(name=name) for name in sessions)
    )
    return me.computer.call(REPORT_SESSIONS, request)


async def test_a_computer_is_online_only_while_its_listener_is_connected(me):
    async with me.computer.socket(), me.phone.socket() as watcher:
        assert (await device(me)).is_online is False
        async with me.computer.socket(LISTENER):
            await next_frame(watcher, "devices.changed")
            me.clock.jump(1000)
            assert (await device(me)).is_online
        while (await device(me)).is_online:
            await next_frame(watcher, "devices.changed")


async def test_a_listener_that_reconnected_stays_online_when_its_old_socket_ends(me):
    old = me.computer.socket(LISTENER)
    await old.__aenter__()
    async with me.computer.socket(LISTENER) as new:
        await old.__aexit__(None, None, None)
        await frames_so_far(new)
        assert (await device(me)).is_online


async def test_a_listener_lists_itself_with_its_key_and_capabilities(me):
    async with (await me.key()).socket(LISTENER | {"deviceId": "box"}) as socket:
        await socket.send(Frame("listener.presence", {"publicKey": "private"}))
        assert "public key" in (await next_frame(socket, "listener.presence.error")).message
        await socket.send(
            Frame("listener.presence", {"publicKey": public_key(3), "capabilities": ["x"]})
        )
        await next_frame(socket, "listener.presence.ack")
    box = await device(me, "box")
    assert (box.nickname, box.public_key, box.capabilities) == ("desk", public_key(3), ("x",))


async def test_a_report_replaces_the_list_until_it_goes_stale(me):
    async with me.computer.socket(LISTENER) as socket:
        await report(socket, sessions=[{"name": "a"}])
        ack = await report(socket, sessions=[{"name": "b", "label": None, "new": 1}])
        assert (ack.get("count"), await names(me)) == (1, ["b"])
        me.clock.jump(301)
        assert (await device(me)).agent_sessions is None


async def test_a_report_in_parts_is_merged_and_then_pruned(me):
    async with me.computer.socket(LISTENER) as socket:
        await report(socket, sessions=[{"name": "gone"}, {"name": "a"}])
        for part, name in enumerate("ab", 1):
            session = {"name": name, "state": "idle"}
            ack = await report(
                socket, sessions=[session], partial=True, reportId="r", part=part, parts=2
            )
            assert (ack.get("reportId"), ack.get("part")) == ("r", part)
        assert await names(me) == ["gone", "a", "b"]
        await report(socket, "listener.sessions.names", names=["a", "b"], reportId="r")
    assert (await device(me)).agent_sessions == (
        Session(name="a", state="idle"),
        Session(name="b", state="idle"),
    )


async def test_every_bad_report_gets_an_error_and_other_frames_are_ignored(me):
    async with me.computer.socket(LISTENER) as socket, me.computer.socket() as waiter:
        await socket.send(Frame("listener.commands", {"skills": []}))
        assert "sessions[0].name" in (await report(socket, sessions=[{"name": 1}])).message
        assert (
            "500" in (await report(socket, sessions=[{"name": str(n)} for n in range(501)])).message
        )
        assert "deviceId" in (await report(waiter, sessions=[])).message


async def test_a_frame_over_the_limit_closes_the_socket(me):
    async with me.computer.socket() as socket:
        await socket.send(Frame("ping", "x" * 32_768))
        with pytest.raises(Lost):
            await next_frame(socket, "pong")


async def test_a_report_without_a_socket_counts_as_online_for_a_while(me):
    await post_report(me, "a")
    me.clock.jump(89)
    assert (await device(me)).is_online
    me.clock.jump(1)
    assert (await device(me)).is_online is False


async def test_names_outlive_reports_and_an_empty_one_clears(me):
    where = {"device_id": COMPUTER, "session_name": NAME}
    title = SetAutoName(**where, auto_name="Fix login")
    assert (await refusal(me.computer.call(SET_AUTO_NAME, title)))[0] == 400
    await post_report(me, NAME)
    await me.computer.call(SET_AUTO_NAME, title)
    await me.phone.call(SET_ALIAS, SetAlias(**where, alias="😀" * 30))
    await post_report(me, "other")
    named = await device(me)
    assert named.agent_session_aliases == {NAME: "😀" * 30}
    assert named.agent_session_auto_names == {NAME: "Fix login"}
    assert (await refusal(me.phone.call(SET_ALIAS, SetAlias(**where, alias="😀" * 30 + "x"))))[
        0
    ] == 400
    assert (
        await me.phone.call(SET_ALIAS, SetAlias(**where, alias=""))
    ).agent_session_aliases is None
    unknown = SetAlias(device_id="nobody", session_name="a", alias="b")
    assert await refusal(me.phone.call(SET_ALIAS, unknown)) == (404, "NOT_FOUND")


async def test_a_refusal_frame_reaches_the_phone_under_its_true_sender_and_becomes_a_receipt(me):
    async with me.computer.socket(LISTENER) as listener, me.phone.socket() as phone:
        await me.phone.call(SEND_PUSH, command())
        push_id = (await next_frame(listener, "push.new")).get("pushId")
        data = {"subtype": "agent.command.refused", "pushId": push_id, "reason": "shell_pane"}
        await listener.send(Frame("ephemeral", data | {"deviceId": "forged"}))
        assert (await next_frame(phone, "ephemeral")).data == data | {"deviceId": COMPUTER}
        assert "ephemeral" not in [frame.type for frame in await frames_so_far(listener)]
    receipt = (await me.phone.call(READ_PUSH, PushRef(push_id=push_id))).receipt
    assert receipt == Receipt(delivery="refused", reason="shell_pane")


async def test_a_key_that_cannot_read_pushes_gets_none_by_socket(me):
    async with (await me.key(scopes=["hook:write"])).socket() as socket:
        await me.ask()
        assert await frames_so_far(socket) == []
