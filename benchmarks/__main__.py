"""Print the figures of the benchmarks named, or of all, as a Markdown table."""

import importlib
import pkgutil
import sys

import benchmarks

found = [module.name for module in pkgutil.iter_modules(benchmarks.__path__)]
print("| Work | Measured | Target | Met |\n|---|---|---|---|")
for name in sys.argv[1:] or [name for name in found if not name.startswith("_")]:
    module = importlib.import_module(f"benchmarks.{name}")
    for figure in getattr(module, "figures", list)():
        print(figure.row(), flush=True)
