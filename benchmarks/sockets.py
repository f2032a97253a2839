"""The server's resident memory with 5,000 idle WebSockets, beside ntfy.

Each server is fresh, and the sockets offer no compression. Ours all authenticate with one key, and
ntfy's (WAL, open to all) all follow one topic. After the reading, one push must reach every socket,
which shows that none had been dropped.
"""

import resource
import time
from collections.abc import Iterator
from contextlib import ExitStack

from benchmarks._load import Http, Subscriber
from benchmarks._servers import TEXT, Server, find_ntfy, running_ntfy, running_relay
from benchmarks.figure import Figure, memory_mib

SOCKETS = 5_000
IDLE_SECONDS = 3


def figures() -> Iterator[Figure]:
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, SOCKETS + 1024), hard))
    theirs = None
    if ntfy := find_ntfy():
        with running_ntfy(ntfy) as server:
            empty, theirs = _memory(server)
        yield Figure(f"Memory with no socket: {server.name}", empty, "MiB")
        yield Figure(f"Memory with {SOCKETS:,} idle sockets: {server.name}", theirs, "MiB")
    with running_relay() as server:
        empty, ours = _memory(server)
    yield Figure("Memory with no socket: hwip", empty, "MiB")
    limit = theirs and round(theirs)
    yield Figure(f"Memory with {SOCKETS:,} idle sockets: hwip", ours, "MiB", at_most=limit)


def _memory(server: Server) -> tuple[float, float]:
    empty = memory_mib(server.pid)
    with ExitStack() as stack:
        subscribers = [Subscriber(stack, server) for _ in range(SOCKETS)]
        time.sleep(IDLE_SECONDS)
        full = memory_mib(server.pid)
        http = Http(stack, server.port, server.headers)
        http.send("POST", server.send_path, server.body)
        http.reply()
        for subscriber in subscribers:
            subscriber.wait_for(TEXT)
    return empty, full
