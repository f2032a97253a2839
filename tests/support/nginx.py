"""Real nginx on loopback, set up as badly as users' proxies are."""

import socket
import subprocess
import time
from contextlib import contextmanager

from tests.support.programs import program


@contextmanager
def nginx(directory, port, locations):
    """Serve these `location` blocks at `port`, as this user and with no file outside `directory`."""
    command = program("nginx", "apt-get install nginx-light")
    directory.mkdir(exist_ok=True)
    temporary = " ".join(
        f"{kind}_temp_path {kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    )
    (directory / "nginx.conf").write_text(f"""
        daemon off; master_process off; pid nginx.pid; user root; error_log error.log;
        events {{}}
        http {{
            access_log access.log; {temporary}
            types {{
                text/html html; text/javascript js; text/css css; image/png png; image/svg+xml svg;
            }}
            server {{ listen 127.0.0.1:{port}; {locations} }}
        }}
    """)
    process = subprocess.Popen([command, "-p", directory, "-c", "nginx.conf", "-e", "error.log"])
    try:
        deadline = time.monotonic() + 30
        while not _listening(port):
            alive = process.poll() is None and time.monotonic() < deadline
            assert alive, (directory / "error.log").read_text()
            time.sleep(0.05)
        yield f"http://127.0.0.1:{port}"
    finally:
        process.kill()
        process.wait()


def _listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def sub_path_proxy(relay_port, *, upgrades):
    """The relay under /x/, with a small body cap, short idle limits and no forwarding headers."""
    sockets = (
        "proxy_set_header Upgrade $http_upgrade; proxy_set_header Connection $http_connection;"
    )
    return f"""
        keepalive_timeout 1s;
        location / {{ return 404; }}
        location /x/ {{
            proxy_pass http://127.0.0.1:{relay_port}/;
            client_max_body_size 1m;
            {f"proxy_http_version 1.1; {sockets}" if upgrades else ""}
            location /x/v1/ws {{ proxy_pass http://127.0.0.1:{relay_port}/v1/ws; proxy_read_timeout 1s; }}
        }}
    """
