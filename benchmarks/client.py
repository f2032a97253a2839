"""Starting the MCP server and the command, and an answer's and a notification's way through them."""

import json
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator

from benchmarks._agent import Agent, environment
from benchmarks.figure import Figure, memory_mib, percentile_ms
from tests.support.commands import HWIP
from tests.support.home import Running, paired_home

EMPTY_SERVER = [
    sys.executable,
    "-c",
    "from mcp.server.mcpserver import MCPServer; MCPServer('e').run()",
]


def figures() -> Iterator[Figure]:
    with (
        tempfile.TemporaryDirectory() as home,
        paired_home(env=(env := environment(home))) as running,
    ):
        yield from _start(env)
        with Agent(env) as agent:
            yield _answer(agent, running.phone)
            # A phone is another machine, and would not be opening each push on these cores.
            running.phone.stop()
            seconds = []
            for _ in range(220):
                start = time.perf_counter()
                agent.call("hwip_notify", title="Build complete", body="All 42 tests passed")
                seconds.append(time.perf_counter() - start)
        yield Figure(
            "Warm `hwip_notify` through the relay, p50",
            percentile_ms(seconds[20:]),
            "ms",
            at_most=10,
        )
        seconds = []
        for _ in range(15):
            start = time.perf_counter()
            subprocess.run(
                [HWIP, "notify", "Done"], env=env, cwd=home, capture_output=True, check=True
            )
            seconds.append(time.perf_counter() - start)
        yield Figure("`hwip notify`, whole process, p50", percentile_ms(seconds), "ms", at_most=350)


def _start(env: dict[str, str]) -> Iterator[Figure]:
    ours, empty = [], []
    # In turns, so that both meet the same load.
    for _ in range(7):
        for seconds, command in ((empty, EMPTY_SERVER), (ours, [HWIP + "-mcp"])):
            start = time.perf_counter()
            with Agent(env, command) as agent:
                agent.send("tools/list")
                listing = agent.receive()
                seconds.append(time.perf_counter() - start)
                idle = memory_mib(agent.process.pid)
    ratio = statistics.median(ours) / statistics.median(empty)
    size = len(json.dumps(listing, separators=(",", ":"))) / len(listing["tools"])
    yield Figure("`hwip-mcp`, spawn to `tools/list`, p50", percentile_ms(ours), "ms")
    yield Figure("The same, against an empty `MCPServer`", ratio, "x", at_most=1.15)
    yield Figure("`hwip-mcp`, idle", idle, "MiB", at_most=90)
    yield Figure("`tools/list`", size, "bytes a tool", at_most=950)


def _answer(agent: Agent, phone: Running) -> Figure:
    seconds = []
    for number in range(25):
        question = {"title": f"Question {number}?", "actions": ["yes"], "timeout": 19}
        agent.send("tools/call", name="hwip_ask", arguments=question)
        shown = phone.event("question")
        time.sleep(0.2)
        start = time.perf_counter()
        phone.write(id=shown["id"], actionId="yes")
        result = agent.receive()
        seconds.append(time.perf_counter() - start)
        if json.loads(result["content"][0]["text"]).get("actionId") != "yes":
            raise RuntimeError(f"not the answer: {result}")
        phone.event("received")
    work = "From an answer typed in `hwip inbox` to the tool's result, p50"
    return Figure(work, percentile_ms(seconds), "ms", at_most=15)
