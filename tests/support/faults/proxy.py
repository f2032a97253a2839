"""A load balancer on loopback that can cut connections and swallow replies."""

import asyncio
import re
from collections import Counter
from contextlib import asynccontextmanager, suppress

_WRITE = re.compile(rb"POST /v1/\S*/(trigger|respond|ack|send) HTTP/1\.1\r\n")


class Proxy:
    def __init__(self, ports, random):
        self.url = None
        self.to_lose = Counter()
        """How many successes to swallow, by the last word of the request's path."""
        self.lost = Counter()
        self.statuses = Counter()
        self._ports, self._random = ports, random
        self._links = {}

    @asynccontextmanager
    async def listening(self):
        async with await asyncio.start_server(self._serve, "127.0.0.1", 0) as server:
            self.url = f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}"
            try:
                yield self
            finally:
                server.close()
                while self.cut():
                    await asyncio.sleep(0.01)

    def connections_to(self, port):
        return list(self._links.values()).count(port)

    def cut(self):
        """Drop every connection, and say how many there were."""
        for link in self._links:
            link.abort()
        return len(self._links)

    def forward(self, request, reply):
        """What a node gets for a piece of a request. With None it gets no more of the connection."""
        return request

    async def _serve(self, from_client, to_client):
        for port in self._random.sample(self._ports, len(self._ports)):
            with suppress(OSError):
                from_node, to_node = await asyncio.open_connection("127.0.0.1", port)
                break
        else:
            return to_client.transport.abort()
        link = _Link(to_client, to_node)
        self._links[link] = port
        try:
            await asyncio.gather(self._requests(from_client, link), self._replies(from_node, link))
        finally:
            del self._links[link]

    async def _requests(self, source, link):
        with suppress(OSError):
            while piece := await source.read(65_536):
                if write := _WRITE.match(piece):
                    link.awaited = write[1].decode()
                if not link.is_dropped:
                    forwarded = self.forward(piece, link.to_client.write)
                    link.is_dropped = forwarded is None
                    link.to_node.write(forwarded or b"")
        link.close()

    async def _replies(self, source, link):
        with suppress(OSError):
            while piece := await source.read(65_536):
                if piece.startswith(b"HTTP/1.1 "):
                    write, link.awaited = link.awaited, None
                    self.statuses[status := int(piece[9:12])] += 1
                    # The relay says 200 only after it has committed.
                    if status == 200 and self.to_lose[write]:
                        self.to_lose[write] -= 1
                        self.lost[write] += 1
                        break
                link.to_client.write(piece)
        link.close()


class _Link:
    def __init__(self, to_client, to_node):
        self.to_client, self.to_node = to_client, to_node
        self.awaited, self.is_dropped = None, False

    def close(self):
        self.to_client.close()
        self.to_node.close()

    def abort(self):
        self.to_client.transport.abort()
        self.to_node.transport.abort()
