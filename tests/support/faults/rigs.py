"""The three relays that are put through faults, and the faults themselves.

A fault is `async (rig, proxy, random, outage)`. It heals what it broke after `outage` seconds, and
says whether it met any traffic.
"""

import asyncio
import errno
import resource
import shutil
import sqlite3
import subprocess
from contextlib import ExitStack, closing, contextmanager

from attrs import frozen

from tests.support.postgres import running_postgres
from tests.support.relay import RelayProcess, free_port

_FLAGS = ("--rate-limit", "0")


@frozen
class Rig:
    name: str
    nodes: list
    faults: dict
    storage: object = None


@contextmanager
def two_nodes_on_postgres(directory):
    with running_postgres() as postgres, ExitStack() as running:
        url = postgres.new_url()
        # One directory, so that both nodes have the same blobs.
        nodes = [RelayProcess(directory, *_FLAGS, database=url, port=free_port()) for _ in "ab"]
        for node in nodes:
            running.callback(node.launch().kill)
        for node in nodes:
            node.wait_until_ready()
        faults = _COMMON | {"PostgreSQL crashed": crash_postgres}
        yield Rig("Two nodes on PostgreSQL", nodes, faults, postgres)


@contextmanager
def one_node_on_sqlite(directory):
    with RelayProcess(directory, *_FLAGS, port=free_port()) as node:
        yield Rig("One node on SQLite", [node], dict(_COMMON))


@contextmanager
def sqlite_on_a_small_disk(directory):
    """On a tmpfs where mounting is allowed, and otherwise under a limit on the size of files."""
    node = RelayProcess(directory / "disk", *_FLAGS, port=free_port())
    node.log = directory / "relay.log"
    mount = ["mount", "-t", "tmpfs", "-o", "size=256m", "tmpfs", node.directory]
    with ExitStack() as running:
        if shutil.which("mount") and not subprocess.run(mount, capture_output=True).returncode:
            running.callback(subprocess.run, ["umount", node.directory], check=True)
            means, full = "a full tmpfs", _filled
        else:
            means, full = "a file-size limit", _limited
        running.enter_context(node)
        faults = {"disk filled": fill_disk, "replies lost after commit": lose_replies}
        yield Rig(f"SQLite with {means}", [node], faults, full)


async def kill_node(rig, proxy, random, outage):
    node = random.choice(rig.nodes)
    connections = proxy.connections_to(node.port)
    node.kill()
    await asyncio.sleep(outage)
    await asyncio.to_thread(node.start)
    return connections > 0


async def crash_postgres(rig, proxy, random, outage):
    """An immediate stop: no checkpoint, so it starts again by replaying its log."""
    refused = proxy.statuses[503]
    await asyncio.to_thread(rig.storage.stop)
    await asyncio.sleep(outage)
    await asyncio.to_thread(rig.storage.start)
    return proxy.statuses[503] > refused


async def cut_sockets(rig, proxy, random, outage):
    return proxy.cut() > 0


async def lose_replies(rig, proxy, random, outage):
    lost = proxy.lost.total()
    proxy.to_lose.update(trigger=2, respond=2, send=1, ack=1)
    await asyncio.sleep(1.5)
    proxy.to_lose.clear()
    return proxy.lost.total() > lost


async def fill_disk(rig, proxy, random, outage):
    (node,), refused = rig.nodes, proxy.statuses[503]
    # SQLite would otherwise go on for a while in the room that its log already has.
    with closing(sqlite3.connect(node.database)) as database:
        database.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    with rig.storage(node, random.randrange(40) * 4096):
        await asyncio.sleep(1 + outage)
    return proxy.statuses[503] > refused


@contextmanager
def _filled(node, spare_bytes):
    ballast = node.directory / "ballast"
    with ballast.open("wb", buffering=0) as file:
        try:
            while True:
                file.write(bytes(1024**2))
        except OSError as error:
            assert error.errno == errno.ENOSPC
        file.truncate(file.tell() - spare_bytes)
    try:
        yield
    finally:
        ballast.unlink()


@contextmanager
def _limited(node, spare_bytes):
    usual = resource.prlimit(node.process.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(node.process.pid, resource.RLIMIT_FSIZE, (spare_bytes, usual[1]))
    try:
        yield
    finally:
        resource.prlimit(node.process.pid, resource.RLIMIT_FSIZE, usual)


_COMMON = {
    "nodes killed": kill_node,
    "sockets cut": cut_sockets,
    "replies lost after commit": lose_replies,
}
RIGS = (two_nodes_on_postgres, one_node_on_sqlite, sqlite_on_a_small_disk)
