import json
import os
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest

from hwip.adapters.files.hoop import FileTokenCache, desk_home
from hwip.adapters.http.api import HttpApi
from hwip.domain.wire import rooms as wire
from tests.support.postgres import running_postgres
from tests.support.relay import RelayProcess
from tests.support.rooms import SECRET

pytestmark = pytest.mark.anyio


@pytest.fixture(params=["sqlite", "two nodes on postgres"])
def nodes(request, tmp_path):
    with ExitStack() as running:
        database = (
            None
            if request.param == "sqlite"
            else running.enter_context(running_postgres()).new_url()
        )
        count = 2 if database else 1
        yield [
            running.enter_context(RelayProcess(tmp_path, database=database)) for _ in range(count)
        ]


async def test_of_32_processes_one_posts_and_one_takes_the_card(nodes):
    base_url = nodes[0].base_url
    async with HttpApi(base_url, nodes[0].add_account()["HWIP_API_KEY"]) as person:
        cid = (await person.call(wire.CREATE_ROOM, wire.CreateRoom(title="Race"))).id
        card = await person.call(wire.ADD_TASK, wire.AddTask(cid=cid, title="Wanted"))
        for name in (f"desk_{number}" for number in range(16)):
            await person.call(wire.ADD_DESK, wire.AddDesk(cid=cid, username=name, secret=SECRET))
            # Both windows of a name find a dead token, and renew it at once.
            FileTokenCache(desk_home(name), name, base_url).save(
                wire.Token(token="dt_dead", expires_at="")
            )

        command = [sys.executable, Path(__file__).with_name("racers.py"), cid, card.id]
        command += [node.base_url for node in nodes]
        windows = json.loads(
            subprocess.check_output(command, env=os.environ | {"HOOP_AGENT_SECRET": SECRET})
        )

        [message] = (await person.call(wire.LIST_MESSAGES, wire.MessageQuery(cid=cid))).messages
        [task] = (await person.call(wire.READ_BOARD, wire.RoomRef(cid=cid))).tasks

    assert [w["name"] for w in windows if not w["send"]["error"]] == [message.sender]
    told = [
        (w["send"]["error"], w["send"]["messages"][0]["id"]) for w in windows if w["send"]["error"]
    ]
    assert told == [("ROOM_MOVED_ON", message.id)] * 31
    assert [w["name"] for w in windows if not w["take"]["error"]] == [task.owner]
    told = [(w["take"]["error"], w["take"]["owner"]) for w in windows if w["take"]["error"]]
    assert told == [("TASK_TAKEN", task.owner)] * 31
