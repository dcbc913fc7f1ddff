"""The commands, a module for each or for a few. Each only calls the library."""

import importlib
from collections import UserDict
from typing import Any


class _LazyCommands(UserDict[str, Any]):
    def __getitem__(self, name: str) -> Any:
        return getattr(importlib.import_module(f"taoci_cli.commands.{self.data[name]}"), name)


# Each command and its module, in the order of the help. A run imports only the one that it needs.
_MODULES = {
    "discover": "discover",
    "index": "index",
    "words": "words",
    "cut": "cut",
    "query": "query",
    "concordance": "concordance",
    "trends": "trends",
    "timeline": "timeline",
    "review": "review",
    "tune": "tune",
    "info": "info",
    "score": "upkeep",
    "remove": "upkeep",
    "merge": "upkeep",
    "compact": "upkeep",
    "check": "upkeep",
}
COMMANDS = _LazyCommands(_MODULES)
