"""Tables that can be pasted into the docs, printed a row at a time because rows are slow to measure."""

from collections.abc import Callable


def start_table(*headings: str, first_width: int = 24) -> Callable[..., None]:
    """Returns the function that prints a row."""
    widths = [first_width, *(max(len(heading), 7) for heading in headings[1:])]

    def print_row(name: str, *cells: object) -> None:
        aligned = [f"{cell!s:>{width}}" for cell, width in zip(cells, widths[1:], strict=True)]
        print("|", " | ".join([name.ljust(first_width), *aligned]), "|", flush=True)

    print()
    print_row(*headings)
    print_row("-" * first_width, *("-" * (width - 1) + ":" for width in widths[1:]))
    return print_row
