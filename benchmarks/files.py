"""Large sealed files from `hwip_file`: into a sink for speed, and through the relay for memory."""

import json
import os
import statistics
import tempfile
import threading
import time
from collections.abc import Iterator
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from benchmarks._agent import Agent, environment
from benchmarks.figure import Figure, memory_mib
from hwip.domain.sealing.keys import PrivateKey
from tests.support.home import paired_home

MIB = 1024**2
PHONE = {
    "deviceId": "dev_phone",
    "type": "ios",
    "publicKey": PrivateKey.draw(os.urandom).public,
    "capabilities": ["file-chunk-v1"],
}


class Sink(BaseHTTPRequestHandler):
    """Lists one phone, agrees to everything, and counts what it throws away."""

    received = 0

    def do_PUT(self) -> None:
        left, buffer = int(self.headers.get("Content-Length", 0)), memoryview(bytearray(MIB))
        while left and (count := self.rfile.readinto(buffer[: min(left, MIB)])):
            left -= count
            Sink.received += count
        upload = f"http://{self.headers['Host']}/blob"
        agreed = {"deviceId": "dev_1", "pushId": "push_1", "fileKey": "key", "uploadUrl": upload}
        self.send_response(200)
        self.end_headers()
        self.wfile.write(
            json.dumps({"data": [PHONE] if self.command == "GET" else agreed}).encode()
        )

    do_GET = do_POST = do_PUT

    def log_message(self, *_: object) -> None:
        pass


def figures() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as home:
        yield _into_a_sink(home)
    with (
        tempfile.TemporaryDirectory() as home,
        paired_home(env=(env := environment(home))) as running,
    ):
        running.phone.stop()
        relay, first = running.up.process.pid, None
        for mebibytes in (25, 250, 1024):
            with Agent(env) as agent:
                agent.call("hwip_file", filePath=_file(home, mebibytes))
                peak = memory_mib(agent.process.pid, peak=True)
            yield Figure(f"`hwip-mcp`'s peak, sending {mebibytes:,} MiB", peak, "MiB", at_most=120)
            peak = memory_mib(relay, peak=True)
            first = first or peak
            yield Figure("The relay's peak, storing it", peak, "MiB", at_most=round(first * 1.1))


def _into_a_sink(home: str) -> Figure:
    path, seconds = _file(home, 250), []
    with ThreadingHTTPServer(("127.0.0.1", 0), Sink) as sink:
        threading.Thread(target=sink.serve_forever, daemon=True).start()
        address = {"HWIP_API_KEY": "ak_1", "HWIP_BASE_URL": f"http://127.0.0.1:{sink.server_port}"}
        with Agent(environment(home) | address) as agent:
            for _ in range(5):
                start = time.perf_counter()
                agent.call("hwip_file", filePath=path)
                seconds.append(time.perf_counter() - start)
        sink.shutdown()
    if Sink.received < 5 * 250 * MIB:
        raise RuntimeError("the sink did not get the whole file")
    return Figure(
        "A sealed 250 MiB file into a loopback sink, p50",
        statistics.median(seconds),
        "s",
        at_most=1,
    )


def _file(home: str, mebibytes: int) -> str:
    path, block = Path(home, "large.bin"), os.urandom(MIB)
    with path.open("wb") as file:
        file.writelines(block for _ in range(mebibytes))
    return str(path)
