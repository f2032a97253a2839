"""Accounts, keys, devices, invites, pushes and questions."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def _required(name: str, kind: Any = sa.Text, *more: Any) -> sa.Column[Any]:
    return sa.Column(name, kind, *more, nullable=False)


def _account() -> sa.Column[Any]:
    return _required("account_id", sa.Text, sa.ForeignKey("accounts.account_id"))


def upgrade() -> None:
    op.create_table(
        "accounts",
        sa.Column("account_id", sa.Text, primary_key=True),
        _required("name"),
        _required("hook_id"),
        _required("created_at", sa.Double),
        _required("revision", sa.BigInteger),
        _required("stored_bytes", sa.BigInteger),
        _required("dismissed_through", sa.BigInteger),
        sa.Index("accounts_by_name", "name", unique=True),
    )
    op.create_table(
        "keys",
        sa.Column("key_id", sa.Text, primary_key=True),
        _account(),
        _required("digest"),
        _required("holder"),
        _required("scopes"),
        sa.Column("device_id", sa.Text),
        sa.Column("desk_id", sa.Text),
        _required("created_at", sa.Double),
        sa.Column("expires_at", sa.Double),
        sa.Column("revoked_at", sa.Double),
        sa.Index("keys_by_digest", "digest", unique=True),
        sa.Index("keys_by_device", "account_id", "device_id"),
        sa.Index("keys_by_revocation", "revoked_at"),
    )
    op.create_table(
        "devices",
        _account(),
        _required("device_id"),
        _required("profile"),
        _required("created_at", sa.Double),
        _required("seen_at", sa.Double),
        sa.Column("reported_at", sa.Double),
        sa.Column("online_until", sa.Double),
        sa.Column("connection_id", sa.Text),
        sa.PrimaryKeyConstraint("account_id", "device_id"),
    )
    op.create_table(
        "statements",
        _account(),
        _required("device_id"),
        _required("statement"),
        sa.PrimaryKeyConstraint("account_id", "device_id"),
    )
    op.create_table(
        "invites",
        sa.Column("invite_id", sa.Text, primary_key=True),
        _account(),
        _required("key_id"),
        _required("ticket_hash"),
        _required("offer"),
        _required("expires_at", sa.Double),
        sa.Column("claim", sa.Text),
        sa.Column("claim_digest", sa.Text),
        sa.Index("invites_by_ticket", "ticket_hash", unique=True),
        sa.Index("invites_by_expiry", "account_id", "expires_at"),
    )
    op.create_table(
        "pushes",
        sa.Column("push_id", sa.Text, primary_key=True),
        _account(),
        _required("position", sa.BigInteger),
        _required("revision", sa.BigInteger),
        _required("type"),
        _required("sender"),
        sa.Column("target", sa.Text),
        _required("size", sa.BigInteger),
        _required("is_question", sa.Boolean),
        _required("dismissed", sa.Boolean),
        sa.Column("receipt", sa.Text),
        _required("content"),
        sa.Index("pushes_by_position", "account_id", "position"),
        sa.Index("pushes_by_revision", "account_id", "revision"),
        sa.Index("pushes_by_type", "account_id", "type", "position"),
    )
    op.create_table(
        "questions",
        sa.Column("event_id", sa.Text, primary_key=True),
        _account(),
        _required("push_id", sa.Text, sa.ForeignKey("pushes.push_id", ondelete="CASCADE")),
        _required("terms"),
        _required("expires_at", sa.Double),
        sa.Column("idempotency_key", sa.Text),
        _required("request_digest"),
        _required("status"),
        sa.Column("ended_by", sa.Text),
        sa.Column("withdrawn", sa.Text),
        sa.Column("accepted", sa.Boolean),
        sa.Column("alert", sa.Text),
        sa.Column("response", sa.Text),
        sa.Index("questions_by_push", "push_id", unique=True),
        sa.Index("questions_by_key", "account_id", "idempotency_key", unique=True),
        sa.Index("questions_by_expiry", "account_id", "status", "expires_at"),
    )
