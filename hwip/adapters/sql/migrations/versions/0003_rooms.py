"""Desks, work rooms, their messages, files and cards."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def _required(name: str, kind: Any = sa.Text, *more: Any) -> sa.Column[Any]:
    return sa.Column(name, kind, *more, nullable=False)


def _account() -> sa.Column[Any]:
    return _required("account_id", sa.Text, sa.ForeignKey("accounts.account_id"))


def _room() -> sa.Column[Any]:
    return _required("cid", sa.Text, sa.ForeignKey("rooms.cid"))


def upgrade() -> None:
    op.create_table(
        "desks",
        sa.Column("uid", sa.Text, primary_key=True),
        _account(),
        _required("username"),
        _required("login_digest"),
        sa.Index("desks_by_name", "account_id", "username", unique=True),
        sa.Index("desks_by_login", "login_digest", unique=True),
    )
    op.create_table(
        "rooms",
        sa.Column("cid", sa.Text, primary_key=True),
        _account(),
        _required("title"),
        _required("claim_seconds", sa.BigInteger),
        _required("created_at", sa.Double),
        _required("head", sa.BigInteger),
        sa.Column("last_message_at", sa.Double),
        _required("stored_bytes", sa.BigInteger),
    )
    op.create_table(
        "room_members",
        _room(),
        _required("uid"),
        _required("username"),
        _required("read_position", sa.BigInteger),
        sa.PrimaryKeyConstraint("cid", "uid"),
        sa.Index("room_members_by_uid", "uid"),
    )
    op.create_table(
        "room_messages",
        _room(),
        _required("position", sa.BigInteger),
        _required("message_id"),
        _required("sender_uid"),
        _required("sender"),
        sa.Column("window_id", sa.Text),
        _required("body"),
        sa.Column("reply_to", sa.Text),
        sa.Column("attachment", sa.Text),
        _required("deleted", sa.Boolean),
        _required("created_at", sa.Double),
        sa.PrimaryKeyConstraint("cid", "position"),
        sa.Index("room_messages_by_id", "message_id", unique=True),
    )
    op.create_table(
        "room_uploads",
        sa.Column("upload_id", sa.Text, primary_key=True),
        _account(),
        _room(),
        _required("uploader_uid"),
        _required("file_key"),
        _required("attachment"),
        sa.Column("message_id", sa.Text),
        _required("created_at", sa.Double),
        sa.Index("room_uploads_by_message", "message_id", "created_at"),
        sa.Index("room_uploads_by_room", "cid"),
    )
    op.create_table(
        "room_cards",
        sa.Column("id", sa.Text, primary_key=True),
        _room(),
        _required("position", sa.BigInteger),
        _required("ended", sa.Boolean),
        _required("title"),
        _required("state"),
        sa.Column("owner", sa.Text),
        sa.Column("window_id", sa.Text),
        sa.Column("progress", sa.Text),
        _required("subtasks"),
        _required("created_by"),
        _required("updated_at", sa.Double),
        sa.Index("room_cards_by_position", "cid", "position", unique=True),
        sa.Index("room_cards_by_ending", "cid", "ended", "updated_at"),
    )
