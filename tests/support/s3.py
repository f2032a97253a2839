"""A real S3-compatible server on loopback: SeaweedFS, with its telemetry off."""

import json
import random
import socket
import subprocess
import time
import uuid
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest
from attrs import frozen

from tests.support.programs import program

BUCKET = "hwip"
KEY, SECRET = "test-access-key", "test-secret-key"
PORTS = ("master.port", "volume.port", "filer.port", "s3.port")


@frozen
class S3:
    endpoint: str

    @property
    def env(self):
        """What a relay needs to reach it."""
        return {
            "AWS_ENDPOINT_URL": self.endpoint,
            "AWS_ACCESS_KEY_ID": KEY,
            "AWS_SECRET_ACCESS_KEY": SECRET,
            "AWS_REGION": "us-east-1",
        }

    def new_url(self):
        """An empty place, for `--blobs`."""
        return f"s3://{BUCKET}/{uuid.uuid4().hex}"


@pytest.fixture(scope="session")
def s3(tmp_path_factory):
    with running_s3(tmp_path_factory.mktemp("s3")) as server:
        yield server


@contextmanager
def running_s3(directory):
    weed = program("weed", "micromamba install -c conda-forge seaweedfs")
    identity = {
        "name": "hwip",
        "credentials": [{"accessKey": KEY, "secretKey": SECRET}],
        "actions": ["Admin", "Read", "Write", "List"],
    }
    (directory / "s3.json").write_text(json.dumps({"identities": [identity]}))
    names = [*PORTS, *(f"{name}.grpc" for name in PORTS)]
    ports = dict(zip(names, _free_ports(len(names)), strict=True))
    command = [
        *(weed, "server", "-s3", "-dir=.", "-s3.config=s3.json", "-master.telemetry=false"),
        *("-ip=127.0.0.1", "-ip.bind=127.0.0.1", "-s3.ip.bind=127.0.0.1", "-s3.port.iceberg=0"),
        *("-master.volumeSizeLimitMB=256", "-volume.max=32", "-volume.minFreeSpace=0"),
        "-master.peers=none",
        *(f"-{name}={port}" for name, port in ports.items()),
    ]
    env = {"HOME": str(directory)}
    log = directory / "weed.log"
    with log.open("wb") as output:
        process = subprocess.Popen(command, cwd=directory, env=env, stdout=output, stderr=output)
    try:
        server = S3(f"http://127.0.0.1:{ports['s3.port']}")
        _wait_until_writable(server, process, log)
        yield server
    finally:
        process.kill()
        process.wait()
        for port in ports.values():
            for leftover in Path("/tmp").glob(f"seaweedfs-*-{port}.sock"):
                leftover.unlink()


def _free_ports(count):
    # SeaweedFS refuses high ports, which the system would hand out.
    with ExitStack() as held:
        ports = []
        for port in random.SystemRandom().sample(range(20_000, 30_000), 200):
            try:
                held.enter_context(socket.create_server(("127.0.0.1", port)))
            except OSError:
                continue
            ports.append(port)
            if len(ports) == count:
                return ports
    raise AssertionError("no free ports")


def _wait_until_writable(server, process, log):
    from obstore.exceptions import BaseError
    from obstore.store import S3Store

    store = S3Store(
        BUCKET,
        endpoint=server.endpoint,
        access_key_id=KEY,
        secret_access_key=SECRET,
        client_options={"allow_http": True},
        retry_config={"max_retries": 0},
    )
    deadline = time.monotonic() + 90
    while process.poll() is None and time.monotonic() < deadline:
        try:
            # An administrator's first write makes the bucket. The second waits for the warm-up.
            store.put("ready", b"ready" * 1000)
            store.put("ready", b"ready" * 1000)
            return
        except (BaseError, FileNotFoundError):
            time.sleep(0.2)
    raise AssertionError(f"SeaweedFS did not start:\n{log.read_text()[-2000:]}")
