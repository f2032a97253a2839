"""From sending a 512-byte push to its arrival on a waiting WebSocket.

One thread writes the request and then reads the socket, one push at a time. The clock stops when
the frame with that push's own text has been parsed. The servers take turns in short runs.

- Our relay authenticates both ends, and sends the frame only once the push is synced to the disk.
- ntfy (WAL, open to all) authenticates nobody, and passes a message on before it stores it.
- Across two nodes, the push goes to one relay and the socket is on another. They share a
  PostgreSQL server on this machine with its default settings, so its commits are synced too.
"""

import secrets
import time
from collections.abc import Iterator
from contextlib import ExitStack
from tempfile import TemporaryDirectory

from benchmarks._load import Http, Subscriber
from benchmarks._servers import (
    RATE_FLAGS,
    TEXT,
    Server,
    as_server,
    find_ntfy,
    installed,
    running_ntfy,
    running_relay,
)
from benchmarks.figure import Figure, percentile_ms
from tests.support.postgres import running_postgres
from tests.support.relay import RelayProcess

TURNS = 10
PUSHES = 200


def figures() -> Iterator[Figure]:
    with ExitStack() as stack:
        servers = [stack.enter_context(running_relay())]
        if ntfy := find_ntfy():
            servers.append(stack.enter_context(running_ntfy(ntfy)))
        ours, *others = _delays(stack, [(server, server) for server in servers])
    yield Figure("Send to a waiting socket, p50", percentile_ms(ours), "ms", at_most=2)
    yield Figure("Send to a waiting socket, p99", percentile_ms(ours, 99), "ms", at_most=10)
    for server, delays in zip(servers[1:], others, strict=True):
        yield Figure(f"The same, p50: {server.name}", percentile_ms(delays), "ms")
        yield Figure(f"The same, p99: {server.name}", percentile_ms(delays, 99), "ms")
    if installed("pg_ctl", "apt-get install postgresql"):
        delays = _across_nodes()
        yield Figure("Across two nodes on PostgreSQL, p50", percentile_ms(delays), "ms", at_most=10)
        yield Figure("Across two nodes on PostgreSQL, p99", percentile_ms(delays, 99), "ms")


def _across_nodes() -> list[float]:
    with ExitStack() as stack:
        url = stack.enter_context(running_postgres()).new_url()
        folder = stack.enter_context(TemporaryDirectory())
        first, second = (
            stack.enter_context(RelayProcess(folder, *RATE_FLAGS, database=url)) for _ in range(2)
        )
        key = first.add_account()["HWIP_API_KEY"]
        return _delays(stack, [(as_server(first, key), as_server(second, key))])[0]


def _delays(stack: ExitStack, paths: list[tuple[Server, Server]]) -> list[list[float]]:
    """For each pair of a server that takes the push and one that holds the socket."""
    ends = [(a, Http(stack, a.port, a.headers), Subscriber(stack, b)) for a, b in paths]
    delays: list[list[float]] = [[] for _ in paths]
    for _ in range(1 + TURNS):
        for own, end in zip(delays, ends, strict=True):
            own += [_delay(*end) for _ in range(PUSHES)]
    # The first turn only warms up.
    return [own[PUSHES:] for own in delays]


def _delay(server: Server, http: Http, subscriber: Subscriber) -> float:
    text = secrets.token_hex(len(TEXT) // 2)
    body = server.body.replace(TEXT, text)
    began = time.perf_counter()
    http.send("POST", server.send_path, body)
    subscriber.wait_for(text)
    seconds = time.perf_counter() - began
    http.reply()
    return seconds
