"""A short run of `python -m benchmarks faults`, and proof that it catches a relay that cheats."""

import re

import pytest

from tests.support.faults.proxy import Proxy
from tests.support.faults.rigs import RIGS, lose_replies, one_node_on_sqlite
from tests.support.faults.trial import run_trial

pytestmark = pytest.mark.anyio


@pytest.mark.parametrize("open_rig", RIGS)
async def test_nothing_is_lost_doubled_or_mixed_up_while_the_relay_is_broken(open_rig, tmp_path):
    with open_rig(tmp_path / "relay") as rig:
        ledger = await run_trial(rig, tmp_path, asks=10 * len(rig.faults), seed=1)
    assert ledger.breaches() == []
    assert set(ledger.struck) == set(rig.faults)
    assert ledger.hit.total() > 0
    assert ledger.outcomes(questions=True)["answered"] > 0


class CheatingProxy(Proxy):
    """Acknowledges notifications and answers that it drops, and forgets idempotency keys."""

    def forward(self, request, reply):
        if re.match(rb"POST \S*/(send|respond) ", request):
            body = b'{"data":{"pushId":"push_nowhere"}}'
            reply(b"HTTP/1.1 200 OK\r\nConnection: close\r\nContent-Length: 34\r\n\r\n" + body)
            return None
        return re.sub(rb"(?i)\r\nIdempotency-Key:", b"\r\nForgotten-Key:", request)


async def test_a_relay_that_cheats_is_caught(tmp_path):
    with one_node_on_sqlite(tmp_path / "relay") as rig:
        rig.faults.clear()
        rig.faults["replies lost"] = lose_replies
        ledger = await run_trial(
            rig, tmp_path, asks=10, seed=1, patience=6, proxy_type=CheatingProxy
        )
    assert {breach.partition(":")[0] for breach in ledger.breaches()} >= {
        "an acknowledged answer was lost",
        "an acknowledged message was never shown",
        "an acknowledged message is not on the relay",
        "stored twice",
        "no recovery",
    }
