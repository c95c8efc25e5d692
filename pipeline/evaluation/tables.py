"""Results, as tables with a title."""

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from lpdata.stages.base import Mask

Cell = str | int | float | None
Figures = dict[str, Cell]
Tables = dict[str, list[Figures]]

_UNLIMITED_WIDTH = 10_000  # a table that is too wide for the terminal wraps, and loses no digit


def share(part: Mask, whole: Mask) -> float | None:
    return round(int((part & whole).sum()) / int(whole.sum()), 4) if whole.any() else None


def accuracy(truth: Mask, found: Mask) -> Figures:
    total = int(truth.sum() + found.sum())
    f1 = round(2 * int((truth & found).sum()) / total, 4) if total else None
    return {"precision": share(truth, found), "recall": share(found, truth), "f1": f1}


def show(tables: Tables) -> None:
    console = Console(width=_UNLIMITED_WIDTH)
    for title, rows in tables.items():
        table = Table(box=box.SIMPLE_HEAD, show_edge=False)
        for name, cell in rows[0].items():
            table.add_column(Text(name), justify="left" if isinstance(cell, str) else "right")
        for row in rows:
            table.add_row(*(Text(_format(name, cell)) for name, cell in row.items()))
        console.print(Text(title, "bold"), table)
        console.line()


def _format(column: str, cell: Cell) -> str:
    if isinstance(cell, bool):
        return "<" if cell else ""
    if isinstance(cell, float):
        return f"{cell:g}" if column in ("threshold", "pass mark") else f"{cell:.3f}"
    return "-" if cell is None else str(cell)
