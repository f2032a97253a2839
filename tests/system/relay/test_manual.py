"""The self-hosting page, followed as an operator and a team member would."""

import json
import re

from tests.support.commands import hwip, start_hwip
from tests.support.home import Running
from tests.support.nginx import nginx
from tests.support.programs import ROOT
from tests.support.relay import RelayProcess, free_port

MANUAL = (ROOT / "docs/self-hosting.md").read_text()


def block(language):
    return re.search(rf"```{language}\n(.*?)```", MANUAL, re.S)[1]


def test_a_member_pairs_and_is_answered_behind_the_manuals_proxy(home, tmp_path):
    port = free_port()
    with (
        RelayProcess(tmp_path / "relay", "--public-url", f"http://127.0.0.1:{port}") as relay,
        nginx(tmp_path / "nginx", port, block("nginx").replace("4947", str(relay.port))) as url,
    ):
        grant = relay.admin("account", "add", "ada")
        config = json.loads(block("json").replace("s://relay.example.com", f"://127.0.0.1:{port}"))
        (home / ".hwip").mkdir()
        (home / ".hwip/config.json").touch(0o600)
        (home / ".hwip/config.json").write_text(
            json.dumps(config | {k: grant[k] for k in ("apiKey", "hookId")})
        )

        with Running("pair") as pair:
            link = pair.event("invite")["pairUrl"]
            assert link.startswith(f"{url}/#pair=")
            with Running("inbox", "--pair", link) as phone:
                pair.event("paired")
                with start_hwip(
                    "ask",
                    "--title",
                    "Deploy zebra?",
                    "--actions",
                    "yes:Yes,no:No",
                    "--timeout",
                    "60",
                    "--expect",
                    "yes",
                ) as ask:
                    phone.write(id=phone.event("question")["id"], actionId="yes")
                    assert ask.wait(60) == 0, ask.stderr.read()

                scopes = re.search(r"`(--scope [^`]*)` is enough to notify", MANUAL)[1].split()
                key = relay.admin("key", "add", "ada", *scopes)["apiKey"]
                done = hwip(
                    "notify", "--title", "Built zebra", "--key", key, "--base-url", f"{url}/v1"
                )
                assert done.returncode == 0, done.stderr
                assert "Built zebra" in phone.event("note")["title"]

        stored = b"".join(
            path.read_bytes() for path in relay.directory.rglob("*") if path.is_file()
        )
        assert grant["hookId"].encode() in stored
        assert b"zebra" not in stored
        assert grant["apiKey"].encode() not in stored
