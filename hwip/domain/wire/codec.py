"""JSON to and from attrs classes: camelCase keys, exact types, and no `null` written.

A class with `snake_keys = True` keeps its field names as its keys. Unknown keys are ignored.
"""

import json
from collections.abc import Callable
from typing import Any, NoReturn, TypeVar

import attrs
from cattrs import BaseValidationError, Converter, transform_error
from cattrs.gen import make_dict_structure_fn, override

from hwip.domain.errors import Code, HwipError

T = TypeVar("T")

MAX_SAFE_INTEGER = 2**53 - 1


class Malformed(HwipError):
    """JSON that does not parse or fit. The message names the place and never the content."""

    def __init__(self, message: str) -> None:
        super().__init__(Code.INVALID_INPUT, message)


def parse(data: bytes | str) -> Any:
    try:
        return _decoder.decode(data if isinstance(data, str) else data.decode())
    except (ValueError, RecursionError):
        raise Malformed("the text is not valid JSON") from None


def structure(value: object, kind: type[T]) -> T:
    try:
        return _converter.structure(value, kind)
    except (BaseValidationError, _Expected) as error:
        raise Malformed("; ".join(transform_error(error, format_exception=_why)[:3])) from None


def decode(data: bytes | str, kind: type[T]) -> T:
    return structure(parse(data), kind)


def unstructure(value: object) -> Any:
    if attrs.has(type(value)):
        items = ((key, getattr(value, name)) for name, key in keys_of(type(value)).items())
        return {key: unstructure(item) for key, item in items if item is not None}
    if isinstance(value, tuple | list):
        return [unstructure(item) for item in value]
    if isinstance(value, dict):
        return {key: unstructure(item) for key, item in value.items()}
    return value


def dumps(value: object) -> str:
    """Compact JSON with every script left unescaped."""
    return _encoder.encode(unstructure(value))


def encode(value: object) -> bytes:
    # Half a surrogate pair has no UTF-8, but its escape is valid JSON.
    return dumps(value).encode("utf-8", "backslashreplace")


def keys_of(kind: type) -> dict[str, str]:
    """Each field's JSON key. A trailing underscore is dropped, as in `from_`."""
    if kind not in _keys:
        snake = getattr(kind, "snake_keys", False)
        names = (field.name for field in attrs.fields(kind))
        _keys[kind] = {name: name if snake else _camel(name) for name in names}
    return _keys[kind]


def _camel(name: str) -> str:
    first, *rest = name.split("_")
    return first + "".join(word.title() for word in rest)


class _Expected(ValueError):
    pass


def _why(error: BaseException, _kind: object) -> str:
    if isinstance(error, _Expected):
        return f"expected {error}"
    return "missing" if isinstance(error, KeyError) else "not an allowed value"


def _refuse_constant(_name: str) -> NoReturn:
    raise ValueError


def _text(value: object, _kind: object) -> str:
    if not isinstance(value, str):
        raise _Expected("text")
    if value.isascii():
        return value
    # JavaScript cuts strings between the halves of a surrogate pair.
    return value.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _flag(value: object, _kind: object) -> bool:
    if not isinstance(value, bool):
        raise _Expected("true or false")
    return value


def _number(value: object, _kind: object) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float):
        raise _Expected("a number")
    if abs(value) > MAX_SAFE_INTEGER:
        raise _Expected("a number within 2^53")
    return value


def _integer(value: object, kind: object) -> int:
    number = _number(value, kind)
    if number != int(number):
        raise _Expected("a whole number")
    return int(number)


def _only(shape: type, name: str, hook: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
    """cattrs would read a string as a list of letters, and any container as an object."""

    def checked(value: object, kind: object) -> Any:
        if not isinstance(value, shape):
            raise _Expected(name)
        return hook(value, kind)

    return checked


def _object_hook(kind: type) -> Callable[[Any, Any], Any]:
    renames: dict[str, Any] = {name: override(rename=key) for name, key in keys_of(kind).items()}
    return _only(dict, "an object", make_dict_structure_fn(kind, _converter, **renames))


def _list_hook(kind: Any) -> Callable[[Any, Any], Any]:
    item = kind.__args__[0]
    as_list = _converter.get_structure_hook(list[item])  # type: ignore[valid-type]
    return _only(list, "a list", lambda value, _: tuple(as_list(value, list)))


_keys: dict[type, dict[str, str]] = {}
_decoder = json.JSONDecoder(parse_constant=_refuse_constant)
_encoder = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), allow_nan=False)
_converter = Converter()
_converter.register_structure_hook(str, _text)
_converter.register_structure_hook(bool, _flag)
_converter.register_structure_hook(int, _integer)
_converter.register_structure_hook(float, _number)
_converter.register_structure_hook_factory(attrs.has, _object_hook)
_converter.register_structure_hook_factory(
    lambda kind: getattr(kind, "__origin__", None) is tuple, _list_hook
)
_converter.register_structure_hook_factory(
    lambda kind: getattr(kind, "__origin__", None) is dict,
    lambda kind: _only(dict, "an object", _converter.gen_structure_mapping(kind)),
)
