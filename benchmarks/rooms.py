"""A gated send, and reading a small room and a huge one, over HTTP to a relay process."""

import asyncio
import os
import sqlite3
import time
from collections.abc import Awaitable, Callable, Iterator
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from benchmarks.figure import Figure, percentile_ms
from hwip import connect_desk
from hwip.adapters.http.api import HttpApi
from hwip.domain.wire import rooms as wire
from tests.support.relay import RelayProcess

ROUNDS = 300
SECRET = "a-secret-for-this-benchmark"

_FILL = """
WITH RECURSIVE counted(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM counted WHERE n < :size)
INSERT INTO room_messages (cid, position, message_id, sender_uid, sender, body, deleted, created_at)
SELECT :cid, n, printf('msg_%d_%07d', :size, n), 'other', 'tora', printf('%.80c', 'x'), 0, n FROM counted
"""


def figures() -> Iterator[Figure]:
    with TemporaryDirectory() as folder, RelayProcess(Path(folder, "relay")) as relay:
        settings = {"HOME": folder, "HOOP_AGENT_SECRET": SECRET, "HOOP_BASE_URL": relay.base_url}
        with patch.dict(os.environ, settings):
            yield from asyncio.run(_measure(relay))


async def _measure(relay: RelayProcess) -> list[Figure]:
    async with HttpApi(relay.base_url, relay.add_account()["HWIP_API_KEY"]) as person:
        small, huge = [await _room(person, relay.database, size) for size in (1_000, 1_000_000)]
    async with connect_desk("nova") as desk:
        reads: dict[str, list[float]] = {small: [], huge: []}
        # In turn, so that a noisy moment costs both rooms alike.
        for cid in [small, huge] * ROUNDS:
            reads[cid].append(await _seconds(lambda cid=cid: desk.read_room(cid)))
        last = (await desk.read_room(huge)).messages[0]

        async def send() -> None:
            nonlocal last
            last = await desk.send(huge, "Tests pass; moving on to the docs.", last_seen_id=last.id)

        sends = [await _seconds(send) for _ in range(ROUNDS)]
    few, many = percentile_ms(reads[small]), percentile_ms(reads[huge])
    return [
        Figure("Gated send to a room, with read-back, p50", percentile_ms(sends), "ms", at_most=20),
        Figure("Latest 20 messages of 1,000, p50", few, "ms"),
        Figure("Latest 20 messages of 1,000,000, p50", many, "ms"),
        Figure("The same, as a multiple of the small room", many / few, "x", at_most=1.2),
    ]


async def _room(person: HttpApi, database: str, size: int) -> str:
    cid = (await person.call(wire.CREATE_ROOM, wire.CreateRoom(title=f"{size} messages"))).id
    await person.call(wire.ADD_DESK, wire.AddDesk(cid=cid, username="nova", secret=SECRET))
    with closing(sqlite3.connect(database, timeout=30)) as connection, connection:
        connection.execute(_FILL, {"cid": cid, "size": size})
        connection.execute("UPDATE rooms SET head = ? WHERE cid = ?", (size, cid))
    return cid


async def _seconds(work: Callable[[], Awaitable[object]]) -> float:
    began = time.perf_counter()
    await work()
    return time.perf_counter() - began
