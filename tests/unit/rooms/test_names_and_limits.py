import pytest

from hwip.domain.errors import HwipError
from hwip.domain.rooms import limits, names


@pytest.mark.parametrize(
    ("rule", "given", "result"),
    [
        (names.desk_name, "nova_desk2", "nova_desk2"),
        (names.file_name, "截图 🚀.png", "截图 🚀.png"),
        (names.file_name, ".env.example", ".env.example"),
        (names.content_type, "Image/PNG", "image/png"),
        (names.content_type, "text/html\r\nX: y", "application/octet-stream"),
        (names.message_type, None, "text"),
        (names.message_type, "image/png", "image"),
        (names.message_type, "image/svg+xml", "file"),
        (limits.body, " kept as typed\n", " kept as typed\n"),
        (limits.body, "好" * 16_000, "好" * 16_000),
        (limits.caption, "", ""),
        (limits.title, "  two\nlines ", "two lines"),
        (limits.note, None, None),
        (limits.note, " half way ", "half way"),
        (limits.attachment_size, 100 * 1024**2, 100 * 1024**2),
        (limits.page, None, 20),
        (limits.page, 5, 5),
        (limits.page, 10**9, 100),
        (limits.claim_seconds, None, 7200),
        (limits.claim_seconds, 1, 1),
        (limits.secret, "s" * 16, "s" * 16),
        (limits.window_id, "win_1", "win_1"),
    ],
    ids=lambda value: getattr(value, "__name__", repr(value)[:20]),
)
def test_good_input_is_kept(rule, given, result):
    assert rule(given) == result


BAD_DESKS = ["", "Nova", "nova-desk", "../x", "nova\n", "诺瓦", "n" * 33, "owner"]
BAD_FILES = ["", " ", ".", "..", "../a", "a\\b", "a\nb", "a\u202egpj.exe", "a\udc80", "好" * 67]


@pytest.mark.parametrize(
    ("rule", "given", "code"),
    [
        *((names.desk_name, name, "INVALID_INPUT") for name in BAD_DESKS),
        *((names.file_name, name, "INVALID_INPUT") for name in BAD_FILES),
        *((limits.body, text, "INVALID_INPUT") for text in ["", " \n", "a\x00", "a\ud83d"]),
        (limits.body, "x" * 16_001, "BODY_TOO_LONG"),
        (limits.title, None, "TITLE_REQUIRED"),
        (limits.title, " \x07 ", "TITLE_REQUIRED"),
        (limits.title, "x" * 201, "INVALID_INPUT"),
        (limits.note, "x" * 2_001, "INVALID_INPUT"),
        (limits.attachment_size, 0, "INVALID_INPUT"),
        (limits.attachment_size, 100 * 1024**2 + 1, "FILE_TOO_LARGE"),
        (limits.page, 0, "INVALID_INPUT"),
        (limits.claim_seconds, 0, "INVALID_INPUT"),
        (limits.window_id, "a\x00", "INVALID_INPUT"),
        (limits.secret, "short", "INVALID_INPUT"),
    ],
    ids=lambda value: getattr(value, "__name__", ascii(value)[:20]),
)
def test_bad_input_is_refused(rule, given, code):
    with pytest.raises(HwipError) as refusal:
        rule(given)
    assert refusal.value.code == code


@pytest.mark.parametrize(
    ("text", "mentioned"),
    [
        ("@owner look", True),
        ("done, @Owner.", True),
        ("请@owner看一下", True),
        ("@owners", False),
        ("@owner_desk", False),
        ("me@owner.example", False),
        ("the owner", False),
    ],
)
def test_a_mention_is_the_whole_name_after_an_at_sign(text, mentioned):
    assert names.mentions(text, "owner") is mentioned
