"""Shared secrets, stored files, alert targets and channels."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def _account(*, primary_key: bool = False) -> sa.Column[Any]:
    owner = sa.ForeignKey("accounts.account_id")
    return sa.Column("account_id", sa.Text, owner, nullable=False, primary_key=primary_key)


def upgrade() -> None:
    op.create_table(
        "secrets",
        sa.Column("name", sa.Text, primary_key=True),
        sa.Column("secret", sa.Text, nullable=False),
    )
    op.create_table(
        "files",
        sa.Column("file_key", sa.Text, primary_key=True),
        _account(),
        sa.Column("content_type", sa.Text, nullable=False),
        sa.Column("size", sa.BigInteger, nullable=False),
        sa.Column("complete", sa.Boolean, nullable=False),
        sa.Column("expires_at", sa.Double),
        sa.Index("files_by_expiry", "expires_at"),
    )
    op.create_table(
        "file_usage",
        _account(primary_key=True),
        sa.Column("charged", sa.BigInteger, nullable=False),
    )
    op.create_table(
        "alert_targets",
        _account(primary_key=True),
        sa.Column("slot", sa.Text, primary_key=True),
        sa.Column("device_id", sa.Text),
        sa.Column("kind", sa.Text, nullable=False),
        sa.Column("host", sa.Text, nullable=False),
        sa.Column("url", sa.Text),
        sa.Column("browser_keys", sa.Text),
        sa.Column("relay_url", sa.Text, nullable=False),
        sa.Column("app_url", sa.Text),
        sa.Column("last_status", sa.Integer),
        sa.Column("last_reason", sa.Text),
        sa.Column("last_at", sa.Double),
        sa.ForeignKeyConstraint(
            ["account_id", "device_id"],
            ["devices.account_id", "devices.device_id"],
            ondelete="CASCADE",
        ),
    )
    op.create_table(
        "channels",
        sa.Column("channel_id", sa.Text, primary_key=True),
        _account(),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("description", sa.Text),
        sa.Column("created_at", sa.Double, nullable=False),
        sa.Index("channels_by_owner", "account_id"),
    )
    op.create_table(
        "channel_subscribers",
        sa.Column(
            "channel_id",
            sa.Text,
            sa.ForeignKey("channels.channel_id", ondelete="CASCADE"),
            primary_key=True,
        ),
        _account(primary_key=True),
        sa.Index("channel_subscribers_by_account", "account_id"),
    )
