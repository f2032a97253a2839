"""The three commands. Each imports only what it will run: hooks start on every tool call."""

import gc
import sys


def hwip() -> None:
    arguments = sys.argv[1:]
    if arguments[:1] in (["hook"], ["remote-hook"]) and not {"-h", "--help"} & set(arguments):
        from hwip.app.hook import main as hook

        sys.exit(hook(arguments))

    _collect_seldom()
    from hwip.app.cli.main import main

    sys.exit(main(arguments))


def hwip_mcp() -> None:
    sys.argv.insert(1, "mcp")
    hwip()


def hoop_mcp() -> None:
    _collect_seldom()
    from hwip.app.cli.hoop import main
    from hwip.app.cli.main import execute

    sys.exit(execute(main, "hoop-mcp", sys.argv[1:]))


def _collect_seldom() -> None:
    # Imports make many objects and no garbage. At the default of 700, looking for some takes a
    # tenth of the start.
    gc.set_threshold(50_000)
