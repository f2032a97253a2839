"""Where an alert may go. A device names the URL, so it must not lead into the relay's network."""

import re
from collections.abc import Collection, Sequence
from ipaddress import IPv4Address, ip_address, ip_network
from urllib.parse import unquote, urlsplit

from attrs import field, frozen

from hwip.domain.errors import Code, HwipError

MAX_URL_LENGTH = 2048

_URL = re.compile(rf"[!-\[\]-~]{{1,{MAX_URL_LENGTH}}}")
_HOST = re.compile(r"[a-z0-9_.:-]{1,253}")
_DEFAULT_PORTS = {"http": 80, "https": 443}
_NAT64 = ip_network("64:ff9b::/96")
_GLOBAL_UNICAST = ip_network("2000::/3")
# Some releases of Python call these global. In IPv6 they are tunnels to IPv4, or unused.
_SPECIAL = tuple(
    map(ip_network, ("192.0.0.0/24", "192.88.99.0/24", "2001::/23", "2002::/16", "3fff::/20"))
)


@frozen(kw_only=True)
class Destination:
    scheme: str
    host: str
    port: int
    target: str = field(repr=False)
    login: str | None = field(repr=False)
    """`user:password`, if the URL had them."""

    @property
    def authority(self) -> str:
        host = f"[{self.host}]" if ":" in self.host else self.host
        return host if self.port == _DEFAULT_PORTS[self.scheme] else f"{host}:{self.port}"


def read_url(url: str) -> Destination:
    """An http or https URL, taken apart once so that what is checked is what is used."""
    try:
        parts = urlsplit(url)
        port = parts.port or _DEFAULT_PORTS.get(parts.scheme, 0)
    except ValueError:
        raise _not_a_url() from None
    host = parts.hostname or ""
    if not (_URL.fullmatch(url) and _HOST.fullmatch(host) and parts.scheme in _DEFAULT_PORTS):
        raise _not_a_url()
    login = f"{parts.username}:{parts.password or ''}" if "@" in parts.netloc else None
    return Destination(
        scheme=parts.scheme,
        host=host,
        port=port,
        target=(parts.path or "/") + (f"?{parts.query}" if parts.query else ""),
        login=login and unquote(login),
    )


def check_destination(destination: Destination, allowed_hosts: Collection[str]) -> None:
    """Refuse what can be refused without looking the host up."""
    if destination.host in allowed_hosts:
        return
    if destination.scheme != "https":
        raise _refusal(destination.host, "is not reached by https")
    try:
        literal = str(ip_address(destination.host))
    except ValueError:
        return
    check_addresses(destination.host, [literal], allowed_hosts)


def check_addresses(host: str, addresses: Sequence[str], allowed_hosts: Collection[str]) -> None:
    """Refuse a host that the operator has not named, unless all its addresses are public."""
    if host not in allowed_hosts and not all(map(is_public, addresses)):
        raise _refusal(host, "is not a public address")


def is_public(address: str) -> bool:
    parsed = ip_address(address)
    if parsed in _NAT64:
        parsed = IPv4Address(parsed.packed[-4:])
    if parsed.version == 6 and parsed not in _GLOBAL_UNICAST:
        return False
    return parsed.is_global and not parsed.is_multicast and not any(parsed in n for n in _SPECIAL)


def _not_a_url() -> HwipError:
    return HwipError(
        Code.INVALID_INPUT,
        f"that is not an http(s) URL of at most {MAX_URL_LENGTH} ASCII characters, without spaces",
    )


def _refusal(host: str, problem: str) -> HwipError:
    message = f"{host} {problem}; the relay's operator can allow it with HWIP_RELAY_ALERT_HOSTS"
    return HwipError(Code.INVALID_INPUT, message)
