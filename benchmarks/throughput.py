"""Stored pushes a second on SQLite, beside ntfy.

wrk, on one thread, keeps 32 connections busy with 512-byte messages. The servers take turns, and
each figure is the median of a server's turns. Only successes count, the database must hold a row
for each, and failures are printed: ntfy answers 403 to a few concurrent requests with a good token.

- Our relay checks the key, its scope, the rate and the quota. It stores the 512 bytes in a sealed
  message's envelope, and replies once the log is synced to the disk (WAL, `synchronous=FULL`).
- ntfy with its documented tuning (WAL, `synchronous=normal`) replies after a commit that is not
  synced, so a power cut can lose it. It is measured open to all, and with an access token. The
  target is held against the faster of the two. Its batched writes are off, since they would reply
  before storing.
- ntfy's load is spread over 10,000 topics, which is its best case: on a single topic it slows
  sharply as messages pile up. Ours all goes to one account.
- ntfy's default, a rollback journal, is there for reference.
"""

from collections.abc import Iterator
from contextlib import ExitStack
from statistics import median

from benchmarks._load import flood
from benchmarks._servers import find_ntfy, installed, running_ntfy, running_relay
from benchmarks.figure import Figure

TURNS = 5
SECONDS = 2


def figures() -> Iterator[Figure]:
    if (wrk := installed("wrk", "apt-get install wrk")) is None:
        return
    with ExitStack() as stack:
        servers = [stack.enter_context(running_relay())]
        if ntfy := find_ntfy():
            kinds = [{}, {"token": True}, {"wal": False}]
            servers += [stack.enter_context(running_ntfy(ntfy, **kind)) for kind in kinds]
        for server in servers:
            flood(wrk, server, 1)
        turns = [[flood(wrk, server, SECONDS) for server in servers] for _ in range(TURNS)]
    rates = []
    for server, own in zip(servers, zip(*turns, strict=True), strict=True):
        rates.append(median(turn.successes / turn.seconds for turn in own))
        cpu = median(turn.cpu_seconds / turn.successes for turn in own)
        yield Figure(f"Stored pushes, 32 connections: {server.name}", rates[-1], "a second")
        yield Figure(f"Processor time for each: {server.name}", cpu * 1e6, "µs")
        failures, ours = sum(turn.failures for turn in own), server is servers[0]
        if failures or ours:
            yield Figure(f"Failed: {server.name}", failures, "requests", 0 if ours else None)
    if ntfy:
        ratio = rates[0] / max(rates[1:3])
        yield Figure("Stored pushes, as a multiple of ntfy with WAL", ratio, "x", at_least=1)
