"""A private PostgreSQL server on loopback."""

import itertools
import os
import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.support.programs import program
from tests.support.relay import free_port


class Postgres:
    def __init__(self, directory):
        self.directory = directory
        self.port = free_port()
        self._numbers = itertools.count()

    def new_url(self):
        """An empty database."""
        name = f"relay{next(self._numbers)}"
        self.execute(f"CREATE DATABASE {name}")
        return self._url(name)

    def execute(self, sql):
        import psycopg

        with psycopg.connect(self._url("postgres"), autocommit=True) as connection:
            connection.execute(sql)

    def start(self):
        options = f"-h 127.0.0.1 -p {self.port} -k {self.directory}"
        self.run("pg_ctl", "start", "-w", "-l", str(self.directory / "log"), "-o", options)

    def stop(self, mode="immediate", check=True):
        self.run("pg_ctl", "stop", "-w", "-m", mode, check=check)

    def run(self, name, *arguments, check=True):
        command = [program(name, "apt-get install postgresql"), *arguments]
        # PostgreSQL refuses to run as root.
        user = "nobody" if os.geteuid() == 0 else None
        subprocess.run(
            [*command, "-D", str(self.directory / "data")],
            check=check,
            user=user,
            cwd=self.directory,
            stdout=subprocess.DEVNULL,
        )

    def _url(self, name):
        return f"postgresql://hwip@127.0.0.1:{self.port}/{name}"


@contextmanager
def running_postgres():
    with tempfile.TemporaryDirectory(prefix="hwip-pg-") as folder:
        if os.geteuid() == 0:
            shutil.chown(folder, "nobody")
        server = Postgres(Path(folder))
        server.run("initdb", "-U", "hwip", "-A", "trust", "-E", "UTF8", "--locale=C", "--no-sync")
        server.start()
        try:
            yield server
        finally:
            server.stop(check=False)


@pytest.fixture(scope="module")
def postgres():
    with running_postgres() as server:
        yield server
