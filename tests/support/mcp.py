"""Talking to an MCP server, and the rules that strict clients hold its schemas to."""

import json
import os

from mcp import Client, StdioServerParameters
from mcp_types import Implementation

from tests.support.commands import HWIP_MCP

ERAS = ["legacy", "auto"]

_KEYWORDS = {"type", "description", "enum", "default", "items", "properties", "required"} | {
    *("minimum", "maximum", "minItems", "maxItems", "minLength", "maxLength")
}


def stdio_client(era="auto", *, name="test", command=HWIP_MCP, args=(), env=None, cwd=None):
    server = StdioServerParameters(
        command=command, args=list(args), env=os.environ | (env or {}), cwd=cwd
    )
    return Client(server, mode=era, client_info=Implementation(name=name, version="1"))


def json_of(result):
    return json.loads(result.content[0].text)


def notes_of(result):
    return [block.text for block in result.content[1:]]


def lint_schemas(tools):
    for tool in tools:
        assert 0 < len(tool.description.encode()) < 2048, tool.name
        assert tool.input_schema["type"] == "object", tool.name
        _lint(tool.input_schema, tool.name)


def _lint(schema, where):
    assert set(schema) <= _KEYWORDS, where
    assert schema["type"] in ("object", "array", "string", "number", "integer", "boolean"), where
    assert all(isinstance(choice, str) for choice in schema.get("enum", ())), where
    if schema["type"] == "array":
        _lint(schema["items"], f"{where}[]")
    if schema["type"] == "object":
        assert set(schema.get("required", ())) <= set(schema["properties"]), where
        for name, each in schema["properties"].items():
            _lint(each, f"{where}.{name}")
