"""Load generators: wrk for throughput, and blocking sockets for timing one exchange at a time."""

import json
import re
import socket
import subprocess
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import httptools
from attrs import frozen
from websockets.client import ClientProtocol
from websockets.frames import Frame, Opcode
from websockets.protocol import State
from websockets.uri import parse_uri

from benchmarks._servers import Server

CONNECTIONS = 32
_PATIENCE_SECONDS = 30

# wrk counts a status of 400 or more as an error, and neither server redirects.
_SCRIPT = """
local requests, sent = {}, 0

function init(arguments)
  sent = tonumber(arguments[3])
  for n = 1, 10000 do
    requests[n] = wrk.format("POST", string.format(arguments[1], n), nil, arguments[2])
  end
end

function request()
  sent = sent + 1
  return requests[sent % #requests + 1]
end

function done(summary)
  local e = summary.errors
  local failures = e.connect + e.read + e.write + e.status + e.timeout
  print("result", summary.requests - e.status, failures, summary.duration)
end
"""


@frozen
class Flood:
    successes: int
    failures: int
    seconds: float
    cpu_seconds: float
    """The server's."""


def flood(wrk: str, server: Server, seconds: int) -> Flood:
    """Send over all connections at once. Raises unless each success has its row."""
    rows, cpu = server.stored(), server.cpu_seconds()
    with TemporaryDirectory() as folder:
        script = Path(folder, "send.lua")
        script.write_text(_SCRIPT)
        command = [wrk, "-t1", f"-c{CONNECTIONS}", f"-d{seconds}s", "-s", str(script)]
        command += [f"--timeout={_PATIENCE_SECONDS}s"]
        command += [f"--header={name}: {value}" for name, value in server.headers.items()]
        command += [
            f"http://127.0.0.1:{server.port}",
            "--",
            server.flood_path,
            server.body,
            str(rows),
        ]
        output = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    [report] = re.findall(r"result\s+(\d+)\s+(\d+)\s+(\d+)", output)
    successes, failures, microseconds = map(int, report)
    stored = server.stored() - rows
    if not 0 < successes <= stored:
        raise RuntimeError(f"{server.name} acknowledged {successes} pushes, and stored {stored}")
    return Flood(successes, failures, microseconds / 1e6, server.cpu_seconds() - cpu)


class Http:
    """One kept-alive connection, with less work of its own than any client library."""

    def __init__(self, stack: ExitStack, port: int, headers: dict[str, str]) -> None:
        self._socket = _connect(stack, port)
        lines = {"Host": f"127.0.0.1:{port}", **headers}
        self._head = "".join(f"{name}: {value}\r\n" for name, value in lines.items())
        self._parser = httptools.HttpResponseParser(self)
        self._body, self._complete = b"", False

    def send(self, method: str, path: str, body: str = "") -> None:
        head = f"{method} {path} HTTP/1.1\r\n{self._head}Content-Length: {len(body)}\r\n\r\n"
        self._socket.sendall((head + body).encode())

    def reply(self) -> bytes:
        """Raises unless it is a success."""
        self._body, self._complete = b"", False
        while not self._complete:
            self._parser.feed_data(_receive(self._socket))
        if (status := self._parser.get_status_code()) != 200:
            raise RuntimeError(f"HTTP {status}: {self._body!r}")
        return self._body

    def call(self, method: str, path: str, body: object = None) -> Any:
        self.send(method, path, "" if body is None else json.dumps(body))
        return json.loads(self.reply())

    def on_body(self, body: bytes) -> None:
        self._body += body

    def on_message_complete(self) -> None:
        self._complete = True


class Subscriber:
    """An open WebSocket, without compression."""

    def __init__(self, stack: ExitStack, server: Server) -> None:
        self._socket = _connect(stack, server.port)
        address = parse_uri(f"ws://127.0.0.1:{server.port}{server.socket_path}")
        self._protocol = ClientProtocol(address)
        request = self._protocol.connect()
        request.headers.update(server.headers)
        self._protocol.send_request(request)
        while self._protocol.state is not State.OPEN:
            self._exchange()
            if self._protocol.handshake_exc:
                raise self._protocol.handshake_exc

    def wait_for(self, text: str) -> None:
        """Read up to a frame that holds `text`."""
        wanted = text.encode()
        while not any(
            isinstance(event, Frame) and event.opcode is Opcode.TEXT and wanted in event.data
            for event in self._protocol.events_received()
        ):
            self._exchange()

    def _exchange(self) -> None:
        for data in self._protocol.data_to_send():
            self._socket.sendall(data)
        self._protocol.receive_data(_receive(self._socket))


def _connect(stack: ExitStack, port: int) -> socket.socket:
    connection = socket.create_connection(("127.0.0.1", port), _PATIENCE_SECONDS)
    connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return stack.enter_context(connection)


def _receive(connection: socket.socket) -> bytes:
    if data := connection.recv(65_536):
        return data
    raise ConnectionError("the server closed the connection")
