"""A loopback server that answers with literal bytes, and keeps what it was sent."""

import asyncio
import json
from contextlib import asynccontextmanager, suppress
from types import SimpleNamespace


def reply(body, status=200, **headers):
    body = body if isinstance(body, bytes) else json.dumps(body).encode()
    lines = "".join(f"{name}: {value}\r\n" for name, value in headers.items())
    return f"HTTP/1.1 {status} X\r\nContent-Length: {len(body)}\r\n{lines}\r\n".encode() + body


def endless(status=200):
    async def pour(writer):
        writer.write(f"HTTP/1.1 {status} X\r\n\r\n".encode())
        while True:
            writer.write(b" " * 65536)
            await writer.drain()
            await asyncio.sleep(0)

    return pour


async def silence(writer):
    await asyncio.Event().wait()


@asynccontextmanager
async def canned(answer):
    """`answer` is the bytes to send before closing, or a coroutine function given the writer."""
    requests, tasks = [], []

    async def serve(reader, writer):
        tasks.append(asyncio.current_task())
        with suppress(OSError, asyncio.IncompleteReadError, asyncio.CancelledError):
            line, *rest = (await reader.readuntil(b"\r\n\r\n")).decode().strip().split("\r\n")
            headers = {name.lower(): value for name, value in (h.split(": ", 1) for h in rest)}
            body = await reader.readexactly(int(headers.get("content-length", 0)))
            requests.append(SimpleNamespace(line=line, headers=headers, body=body))
            if isinstance(answer, bytes):
                writer.write(answer)
            else:
                await answer(writer)
        writer.close()

    async with await asyncio.start_server(serve, "127.0.0.1", 0) as server:
        port = server.sockets[0].getsockname()[1]
        try:
            yield SimpleNamespace(url=f"http://127.0.0.1:{port}", requests=requests)
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)
