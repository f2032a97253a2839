"""Naming a database, bringing its schema up to date, and opening it as a store."""

import os
import sqlite3
import time
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import anyio
import sqlalchemy as sa
from attrs import field, frozen

from hwip.adapters.sql.sqlite import BUSY_SECONDS, SqliteStore
from hwip.domain.errors import Code, HwipError
from hwip.domain.text import one_line

if TYPE_CHECKING:
    from hwip.adapters.sql.postgres import PostgresStore

_MALFORMED = "the database's URL is malformed; percent-encode any special character in it"
_MIGRATIONS = Path(__file__).with_name("migrations")


@frozen
class Database:
    """A SQLite file, or a PostgreSQL URL, which may hold a password."""

    path: Path | None = None
    url: str = field(default="", repr=False)

    @classmethod
    def named(cls, text: str) -> "Database":
        scheme, separator, rest = text.partition("://")
        if separator and scheme in ("postgresql", "postgres", "postgresql+psycopg"):
            # The driver would take part of such a password for the host, and print it.
            if {"@", "/"} & set(rest.partition("?")[0].rpartition("@")[0]):
                raise HwipError(Code.START_FAILED, _MALFORMED, "Or put the password in PGPASSWORD.")
            return cls(url=f"postgresql://{rest}")
        path = text.removeprefix("sqlite:///")
        if "://" in path or path in ("", ":memory:"):
            raise HwipError(
                Code.START_FAILED,
                "the database is neither a SQLite file nor a PostgreSQL URL",
                "Give --database a path, sqlite:///PATH or postgresql://USER@HOST/NAME.",
            )
        return cls(path=Path(path).expanduser().absolute())

    def __str__(self) -> str:
        return str(self.path or "PostgreSQL")


@asynccontextmanager
async def open_store(
    database: Database, *, create: bool = True
) -> AsyncIterator["SqliteStore | PostgresStore"]:
    if database.path and not create and not database.path.exists():
        raise HwipError(Code.NOT_FOUND, f"there is no database at {database}", "Check --database.")
    await anyio.to_thread.run_sync(migrate, database)
    store: SqliteStore | PostgresStore
    if database.path:
        store = SqliteStore(database.path)
    else:
        store = _postgres().PostgresStore(database.url)
        await store.start()
    try:
        yield store
    finally:
        with anyio.CancelScope(shield=True):
            await store.close()


def migrate(database: Database) -> None:
    """Create or upgrade the schema. Nodes that start together take turns."""
    with exclusive(database) as connection:
        upgrade(connection)


def upgrade(connection: sa.Connection) -> None:
    from alembic import command, config, util

    tables = sa.inspect(connection).get_table_names()
    if "accounts" in tables and "alembic_version" not in tables:
        raise _not_ours()
    settings = config.Config(attributes={"connection": connection})
    settings.set_main_option("script_location", str(_MIGRATIONS).replace("%", "%%"))
    try:
        command.upgrade(settings, "head")
    except util.CommandError:
        raise _not_ours() from None


@contextmanager
def exclusive(database: Database) -> Iterator[sa.Connection]:
    """A transaction that no other migration or restore runs beside."""
    with connected(database, create=True) as connection:
        if database.path:
            _use_wal(connection)
            connection.exec_driver_sql("BEGIN IMMEDIATE")
        else:
            number = _postgres().lock_number("schema")
            connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({number})")
        yield connection


@contextmanager
def connected(database: Database, *, create: bool = False) -> Iterator[sa.Connection]:
    """A connection that commits at the end, and whose failures are explained."""
    try:
        with _engine(database, create).begin() as connection:
            yield connection
    except (sa.exc.DBAPIError, OSError) as error:
        cause = error.strerror if isinstance(error, OSError) else _without_password(error, database)
        advice = "Check the path, its permissions and the free space, or restore a backup."
        raise HwipError(
            Code.START_FAILED,
            f"cannot use the database ({database}): {cause}",
            advice if database.path else "Check --database, and that the server is running.",
        ) from None


def _engine(database: Database, create: bool) -> sa.Engine:
    if database.path is None:
        postgres = _postgres()
        return sa.create_engine(
            "postgresql+psycopg://",
            creator=lambda: postgres.psycopg.connect(database.url, **postgres.OPTIONS),
            poolclass=sa.NullPool,
        )
    if sqlite3.sqlite_version_info < (3, 35):
        message = f"this Python has SQLite {sqlite3.sqlite_version}, and the relay needs 3.35"
        raise HwipError(Code.START_FAILED, message, "Use a newer build of Python, or PostgreSQL.")
    if not database.path.exists():
        if not create:
            raise FileNotFoundError(0, "there is no such file")
        database.path.parent.mkdir(0o700, parents=True, exist_ok=True)
        # SQLite gives its journal files the mode of this one.
        os.close(os.open(database.path, os.O_CREAT, 0o600))
    return sa.create_engine(
        sa.URL.create("sqlite", database=str(database.path)),
        connect_args={"timeout": BUSY_SECONDS, "isolation_level": None},
        poolclass=sa.NullPool,
    )


def _use_wal(connection: sa.Connection) -> None:
    # Of two processes that change the journal mode at once, SQLite refuses one without waiting.
    for tries_left in reversed(range(100)):
        try:
            connection.exec_driver_sql("PRAGMA journal_mode = WAL")
        except sa.exc.OperationalError as error:
            if "locked" not in str(error.orig) or not tries_left:
                raise
            time.sleep(0.05)
        else:
            return


def _postgres() -> Any:
    try:
        from hwip.adapters.sql import postgres
    except ImportError:
        raise HwipError(
            Code.START_FAILED,
            "PostgreSQL support is not installed",
            "Run `pip install '.[postgres]'` in Hwip's clone.",
        ) from None
    return postgres


def _without_password(error: sa.exc.DBAPIError, database: Database) -> str:
    if database.url and isinstance(error, sa.exc.ProgrammingError) and error.statement is None:
        # The driver quotes the part of the URL that it could not read.
        return _MALFORMED
    return one_line(str(error.orig).partition("\n")[0])


def _not_ours() -> HwipError:
    return HwipError(
        Code.START_FAILED,
        "the database was made by a newer Hwip, or by another program",
        "Upgrade Hwip, or give --database another.",
    )
