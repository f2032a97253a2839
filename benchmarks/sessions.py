"""A computer with 30 agent sessions: listing them, writing to one, and an idle listener."""

import os
import time
from collections.abc import Iterator
from pathlib import Path
from unittest import mock

import hwip
from benchmarks.figure import Figure, memory_mib, percentile_ms
from tests.support.computers import Computer, computer, join, run_relay
from tests.support.tmux import Agent, eventually

_SESSIONS = 30
_ROUNDS = 10
_IDLE_SECONDS = 20


def figures() -> Iterator[Figure]:
    own = {
        name: value for name, value in os.environ.items() if not name.startswith(("HWIP_", "TMUX"))
    }
    with (
        mock.patch.dict(os.environ, own, clear=True),
        computer("a") as relay,
        computer("b") as desk,
    ):
        agents = [desk.tmux.agent(f"hwip-{number}") for number in range(_SESSIONS)]
        yield Figure("`hwip agent list`, 30 sessions, p50", _list_ms(desk), "ms", at_most=1000)

        run_relay(relay)
        join(desk, relay)
        listener = desk.start("listener").process.pid
        relay.wait_until_listed(f"{desk.id}:hwip-0")
        os.environ.update(relay.tmux.env)
        yield Figure("Send to typed, Enter included, p50", _send_ms(agents[0]), "ms", at_most=500)

        server = int(desk.tmux.run("display-message", "-p", "#{pid}"))
        before = _cpu_seconds(listener) + _cpu_seconds(server)
        time.sleep(_IDLE_SECONDS)
        share = (_cpu_seconds(listener) + _cpu_seconds(server) - before) / _IDLE_SECONDS * 100
        yield Figure(
            "Idle listener, 30 sessions, with tmux's work", share, "% of a core", at_most=2
        )
        yield Figure("Idle listener, 30 sessions, memory", memory_mib(listener), "MiB", at_most=70)


def _list_ms(desk: Computer) -> float:
    seconds = []
    for _ in range(_ROUNDS):
        started = time.perf_counter()
        listed = desk.json("agent", "list")["sessions"]
        seconds.append(time.perf_counter() - started)
        assert [session["state"] for session in listed] == ["idle"] * _SESSIONS
    return percentile_ms(seconds)


def _send_ms(agent: Agent) -> float:
    """From the call to the moment when the agent has read Enter."""
    seconds = []
    with hwip.connect_blocking() as client:
        for _ in range(_ROUNDS):
            started = time.time()
            assert client.agent_send("hwip-0", "rebase and run the tests").delivery == "typed"
            eventually(lambda: agent.input.endswith(b"~\r"))
            seconds.append((agent.folder / "input").stat().st_mtime - started)
    return percentile_ms(seconds)


def _cpu_seconds(pid: int) -> float:
    """Its own, and that of the children which have ended."""
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return sum(map(int, fields[11:15])) / os.sysconf("SC_CLK_TCK")
