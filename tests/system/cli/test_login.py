import json
import socket
import sys
from urllib.parse import parse_qsl, urlsplit

import httpx
import pytest

from hwip.adapters.files.config import save_config
from hwip.adapters.files.paths import config_path
from tests.support.commands import hwip, start_hwip

CONSOLE = "http://127.0.0.1:9"

# A browser that is sent to the console, and does what the console's page would.
BROWSER = f"""#!{sys.executable}
import sys, urllib.parse as p, urllib.request as r
query = dict(p.parse_qsl(p.urlsplit(sys.argv[1]).query))
form = p.urlencode(dict(state=query["state"], key="ak_new", hook="hook_new"))
r.urlopen("http://127.0.0.1:" + query["port"] + "/cb", form.encode())
"""


@pytest.fixture
def waiting():
    with start_hwip("login", "--web-url", CONSOLE, env={"SSH_CONNECTION": "a"}) as login:
        login.stdout.readline()
        query = dict(parse_qsl(urlsplit(login.stdout.readline().strip()).query))
        yield login, int(query["port"]), query["state"]
        login.kill()


def test_the_key_is_merged_and_an_own_relays_settings_are_backed_up(tmp_path):
    own = {"apiKey": "ak_own", "baseUrl": CONSOLE + "/v1", "trust": "strict", "keepAwake": False}
    save_config(own)
    (browser := tmp_path / "browser").write_text(BROWSER)
    browser.chmod(0o700)
    done = hwip("login", "--web-url", CONSOLE, env={"BROWSER": str(browser)})
    assert done.returncode == 0, done.stderr
    saved = json.loads(config_path().read_text())
    assert saved == {"apiKey": "ak_new", "hookId": "hook_new", "keepAwake": False}
    [backup] = config_path().parent.glob("*.bak")
    assert json.loads(backup.read_text()) == own
    assert "ak_" not in done.stdout + done.stderr


def test_idle_connections_and_wrong_requests_do_not_stop_the_right_one(waiting):
    login, port, state = waiting
    page = f"http://127.0.0.1:{port}/cb"
    with socket.create_connection(("127.0.0.1", port)):
        assert httpx.post(page, data={"state": "x", "key": "ak_x"}).status_code == 403
        assert httpx.post(page, data={"state": state, "key": "k" * 8200}).status_code == 413
        assert "signed in" in httpx.post(page, data={"state": state, "key": "ak_new"}).text
        assert login.wait(30) == 0
    assert f"ssh -L {port}:127.0.0.1:{port}" in login.stderr.read()
    assert json.loads(config_path().read_text()) == {"apiKey": "ak_new"}


def test_a_key_in_a_url_is_neither_saved_nor_printed(waiting):
    login, port, state = waiting
    assert httpx.get(f"http://127.0.0.1:{port}/cb?state={state}&key=ak_new").status_code == 400
    assert login.wait(30) == 1
    assert "ak_new" not in login.stderr.read()
    assert not config_path().exists()


def test_it_gives_up_in_time():
    done = hwip("login", "--web-url", CONSOLE, "--timeout=1")
    assert (done.returncode, "within 1 s" in done.stderr) == (1, True)
