import pytest

from hwip.domain.errors import Code, HwipError, Lost, Refused, is_transient, status_of
from hwip.domain.text import cut, iso_time, one_line, printable, units


def test_lengths_count_utf16_units_and_a_cut_never_splits_a_character():
    assert units("a한😀") == 4
    assert [cut("a😀b", n) for n in range(5)] == ["", "a", "a", "a😀", "a😀b"]


def test_what_could_steer_a_terminal_is_shown_rather_than_hidden():
    assert printable("a\x1b[2J\r\n\tb\rc\x9b\u202e한") == "a\\x1b[2J\n\tb\\rc\\x9b\\u202e한"


def test_someone_elses_words_become_one_short_line():
    assert one_line(" a\n\x1b b\u2028c") == "a b c"
    assert one_line("😀" * 400) == "😀" * 300


def test_times_have_milliseconds_and_z():
    assert iso_time(1.5) == "1970-01-01T00:00:01.500Z"


def test_every_code_has_a_next_step():
    assert all(code.suggestion.endswith(".") for code in Code)
    assert HwipError("FROM_A_SERVER", "x").suggestion == Code.UNKNOWN_ERROR.suggestion


@pytest.mark.parametrize(
    ("status", "code", "advice"),
    [
        (429, "TOO_MANY", Code.RATE_LIMITED),
        (502, "UPSTREAM", Code.UNAVAILABLE),
        (418, "TEAPOT", Code.UNKNOWN_ERROR),
        (403, "QUOTA_EXCEEDED", Code.QUOTA_EXCEEDED),
        (404, "UNKNOWN_ERROR", Code.UNKNOWN_ERROR),
    ],
)
def test_a_servers_own_code_gets_the_advice_for_its_status(status, code, advice):
    error = Refused(status, code, "no")
    assert (error.code, error.suggestion) == (code, advice.suggestion)


def test_an_error_as_tools_report_it():
    error = HwipError(Code.CANCELLED, "closed", "Stop.", eventId="e")
    assert error.as_json() == {
        "error": "CANCELLED",
        "message": "closed",
        "suggestion": "Stop.",
        "eventId": "e",
    }
    assert [status_of(e) for e in (HwipError(Code.FORBIDDEN, ""), Refused(418, "X", ""))] == [
        403,
        418,
    ]


@pytest.mark.parametrize(
    ("error", "transient"),
    [
        *[
            (Refused(status, "X", ""), status in (408, 429, 500, 503))
            for status in (400, 404, 408, 409, 429, 500, 503)
        ],
        (Lost(Code.API_TIMEOUT, "", may_have_arrived=True), True),
        (HwipError(Code.REDIRECT_REFUSED, ""), False),
    ],
)
def test_what_is_worth_repeating(error, transient):
    assert is_transient(error) == transient
