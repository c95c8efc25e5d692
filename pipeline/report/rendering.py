"""Fill in the templates, and write numbers and text for them."""

import re
from functools import cache
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from jinja2 import Environment

_MARKDOWN_SYNTAX = re.compile(r"[\\`*_\[\]<>|&~$]")


def render(template: str, **values: Any) -> str:
    return _environment().get_template(template).render(values)


def percent(part: float, whole: float) -> str:
    if not whole:
        return "–"
    return "<0.1%" if 0 < part / whole < 0.001 else f"{part / whole:.1%}"


def duration(seconds: float) -> str:
    if seconds < 100:
        return f"{seconds:.2f} s"
    return f"{seconds / 60:.1f} min" if seconds < 6000 else f"{seconds / 3600:,.1f} h"


def dollars(amount: float) -> str:
    return f"${amount:,.2f}" if amount >= 0.01 else "less than a cent"


def score(mean: float | None) -> str:
    return "–" if mean is None else f"{mean:.2f}"


def markdown(text: str) -> str:
    """Escape text so that it stays text in a paragraph or a table's cell."""
    return _MARKDOWN_SYNTAX.sub(r"\\\g<0>", " ".join(text.split()))


@cache
def _environment() -> "Environment":
    from jinja2 import Environment, PackageLoader, StrictUndefined, select_autoescape

    environment = Environment(
        loader=PackageLoader("lpdata.pipeline.report"),
        autoescape=select_autoescape(),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters |= {"commas": "{:,}".format, "measure": "{:,.6g}".format}
    environment.filters |= {function.__name__: function for function in (percent, duration, dollars, score, markdown)}
    return environment
