"""Write `conf/default.yaml` from the settings classes: python -m scripts.write_defaults"""

import ast
import inspect
import io
import textwrap
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML

from lpdata.pipeline.config.settings import Config, defaults
from lpdata.stages.base import Section

REFERENCE = Path(__file__).parents[1] / "conf/default.yaml"
_HEADING = """\
# Every setting of lpdata, with its default. Change one with --set KEY=VALUE, or in a file given to --config.
# Each stage also takes `enabled: false`. `make defaults` writes this reference from the code, and no run reads it.
"""
_WIDTH = 118


def reference() -> str:
    lines = [_HEADING]
    for name, values in defaults().items():
        section = Config.model_fields[name].annotation
        if isinstance(values, dict):
            settings = (line for key, value in values.items() for line in _setting(section, key, value))
            lines += [f"{name}:", *(f"  {line}" for line in settings), ""]
        else:
            lines += [*_setting(Config, name, values), ""]
    return "\n".join(lines)


def _setting(section: Any, key: str, value: object) -> Iterator[str]:
    reason = " ".join(_docstrings(section).get(key, "").split())
    yield from (f"# {line}" for line in textwrap.wrap(reason, _WIDTH - 4, break_on_hyphens=False))
    on_one_line = _as_yaml({key: value}, flow=True)[0][1:-1]
    if len(on_one_line) < _WIDTH:
        yield on_one_line
    else:
        is_nested = isinstance(value, dict) and any(isinstance(item, dict | list) for item in value.values())
        yield from _as_yaml({key: value}, flow=None if is_nested else False)


def _docstrings(section: type[Section]) -> dict[str, str]:
    """Python keeps no docstring for a field, so they are read from the source."""
    docstrings = {}
    for base in section.__mro__:
        if not base.__module__.startswith("lpdata.") or base.__name__ == "StageSections":
            continue
        definition: Any = ast.parse(inspect.getsource(base)).body[0]
        for field, following in pairwise(definition.body):
            if isinstance(field, ast.AnnAssign) and isinstance(following, ast.Expr):
                docstrings[ast.unparse(field.target)] = ast.literal_eval(following.value)
    return docstrings


def _as_yaml(value: object, flow: bool | None) -> list[str]:
    writer = YAML(typ="safe", pure=True)
    writer.default_flow_style = flow
    writer.sort_base_mapping_type_on_output = False  # type: ignore[assignment]
    writer.width = 10_000
    writer.indent(sequence=4, offset=2)
    stream = io.StringIO()
    writer.dump(value, stream)
    return stream.getvalue().strip().splitlines()


if __name__ == "__main__":
    REFERENCE.write_text(reference())
