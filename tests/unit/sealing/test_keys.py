import pytest
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import ec, ed25519

from hwip.domain.sealing.encoding import b64, fields, from_b64
from hwip.domain.sealing.keys import PrivateKey, fingerprint, holder, is_valid, signature_holds
from tests.support.people import LAPTOP, PHONE, mirrored
from tests.support.programs import upstream_vectors

DER = from_b64(PHONE.public)


def pkcs8(key, encryption=None):
    plain = encryption or serialization.NoEncryption()
    return b64(
        key.private_bytes(serialization.Encoding.DER, serialization.PrivateFormat.PKCS8, plain)
    )


def test_the_fingerprint_is_the_one_that_the_ios_app_shows():
    vectors = upstream_vectors("crypto-v2")
    assert (
        PrivateKey.load(vectors["deviceKeys"]["privateKey"]).public
        == vectors["deviceKeys"]["publicKey"]
    )
    assert fingerprint(vectors["deviceKeys"]["publicKey"]) == vectors["fingerprint"]


def test_a_key_survives_export_and_never_shows_in_a_repr():
    key = LAPTOP.keys.sealing
    assert PrivateKey.load(key.export()) == key
    assert repr(key) == f"PrivateKey(public='{key.public}')"


@pytest.mark.parametrize(
    "text",
    [
        "not base64!",
        b64(b"not DER"),
        pkcs8(ec.generate_private_key(ec.SECP384R1())),
        pkcs8(ed25519.Ed25519PrivateKey.generate()),
        pkcs8(ec.generate_private_key(ec.SECP256R1()), serialization.BestAvailableEncryption(b"x")),
    ],
    ids=["text", "bytes", "P-384", "Ed25519", "encrypted"],
)
def test_only_a_plain_p256_private_key_loads(text):
    with pytest.raises(ValueError):
        PrivateKey.load(text)


@pytest.mark.parametrize(
    "public",
    [
        None,
        "",
        "한글",
        PHONE.public.rstrip("="),
        PHONE.public + "\n",
        PHONE.public[:-3] + chr(ord(PHONE.public[-3]) + 1) + "==",
        b64(DER[26:]),
        b64(DER[:26] + b"\x06" + DER[27:]),
        b64(DER[:26] + b"\x02" + DER[27:59]),
        b64(DER[:-1] + bytes([DER[-1] ^ 1])),
    ],
    ids=[
        "none",
        "empty",
        "text",
        "unpadded",
        "newline",
        "spare bits",
        "bare",
        "hybrid",
        "compressed",
        "off curve",
    ],
)
def test_a_public_key_has_one_valid_spelling(public):
    assert is_valid(PHONE.public)
    assert not is_valid(public)


def test_a_mirrored_key_gives_the_same_secret_and_so_the_same_holder():
    twin = mirrored(PHONE.public)
    assert twin != PHONE.public
    assert LAPTOP.keys.sealing.shared_secret(twin) == PHONE.keys.sealing.shared_secret(
        LAPTOP.public
    )
    assert holder(twin) == holder(PHONE.public) != holder(LAPTOP.public)


def test_a_signature_holds_for_its_key_label_and_data_only():
    key = LAPTOP.keys.signing
    signature = key.sign("one", b"data")
    raw = from_b64(signature)
    assert signature_holds(key.public, "one", b"data", signature)
    assert not signature_holds(key.public, "two", b"data", signature)
    assert not signature_holds(key.public, "one", b"date", signature)
    assert not signature_holds(PHONE.keys.signing.public, "one", b"data", signature)
    assert not signature_holds(key.public, "one", b"data", "?")
    assert not signature_holds(key.public, "one", b"data", b64(raw[:32] + b"\0" + raw[32:]))


def test_fields_cannot_run_into_each_other():
    assert fields("ab", "c") != fields("a", "bc")
    assert fields("é", None) == b"\0\0\0\x02\xc3\xa9\0\0\0\0"
