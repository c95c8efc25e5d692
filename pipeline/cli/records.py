"""Print records as JSON lines, and damage as warnings."""

import sys
from collections.abc import Iterable
from typing import Any

import orjson


def print_lines(rows: Iterable[dict[str, Any]]) -> None:
    sys.stdout.buffer.writelines(orjson.dumps(_rounded(row), str, option=orjson.OPT_APPEND_NEWLINE) for row in rows)
    sys.stdout.buffer.flush()


def print_damage(name: str, damage: str) -> None:
    print(f"lpdata: {name} is damaged: {damage}", file=sys.stderr)


def _rounded(row: dict[str, Any]) -> dict[str, Any]:
    """Scores are 32-bit, so further digits would be noise."""
    return {name: float(f"{value:.7g}") if isinstance(value, float) else value for name, value in row.items()}
