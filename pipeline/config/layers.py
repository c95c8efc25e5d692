"""The layers of the config as plain trees: how each is read from YAML, and laid over the one below."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML, ScalarNode
from ruamel.yaml.constructor import SafeConstructor
from ruamel.yaml.error import YAMLError

from lpdata.models.support.errors import InputError

Tree = dict[str, Any]


def read_layer(file: Path) -> Tree:
    try:
        content = file.read_bytes()
    except OSError as error:
        raise InputError(f"cannot read the config {file}: {error.strerror}") from None
    if not content.strip():  # a failed copy must not pass for the defaults
        raise InputError(f"the config {file} is empty")
    tree = _parse(content, str(file)) or {}
    if not isinstance(tree, dict):
        raise InputError(f"{file} must hold `section:` headings with `key: value` lines below them")
    layer: Tree = {}
    for key, value in tree.items():
        layer = merge(layer, _nested(str(key), value))
    return layer


def parse_override(override: str) -> Tree:
    key, _, text = override.partition("=")
    if not (key.strip() and text.strip()):
        raise InputError(f"--set takes KEY=VALUE, not {override}; write null or [] for no value")
    return _nested(key.strip(), _parse(text, f"--set {key}"))


def merge(base: Any, change: Any, key: str = "") -> Any:
    """Mappings merge key by key, and anything else is replaced. One value sets every language of a setting."""
    if isinstance(base, dict) and isinstance(change, dict):
        return base | {name: merge(base.get(name), value, f"{key}.{name}") for name, value in change.items()}
    if is_per_language(key, base):
        return {language: merge(value, change, key) for language, value in base.items()}
    if isinstance(change, bool) and type(base) in (int, float):  # pydantic would read false as 0
        raise InputError(f"config key {key[1:]} takes a number, not {str(change).lower()}")
    return base if base == [] and change == {} else change


def difference(tree: Tree, base: Tree) -> Tree:
    """Find the layer that turns the base into the tree."""
    layer: Tree = {}
    for name, value in tree.items():
        if isinstance(value, dict) and isinstance(base.get(name), dict):
            if inner := difference(value, base[name]):
                layer[name] = inner
        elif value != base.get(name, True if name == "enabled" else ...):
            layer[name] = value
    return layer


def is_per_language(key: str, value: Any) -> bool:
    return isinstance(value, dict) and ("default" in value or key.endswith(".models"))


def walk(tree: Tree, prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Yield every section and setting, by its dotted key."""
    for name, value in tree.items():
        yield f"{prefix}{name}", value
        if isinstance(value, dict):
            yield from walk(value, f"{prefix}{name}.")


def _nested(key: str, value: Any) -> Tree:
    for name in reversed(key.split(".")):
        value = {name: value}
    return value


class _Constructor(SafeConstructor):
    def construct_blank(self, node: ScalarNode) -> Tree | None:
        """A heading whose lines are all commented out changes nothing, whereas `null` is a value."""
        return None if node.value else {}


_Constructor.add_constructor("tag:yaml.org,2002:null", _Constructor.construct_blank)


def _parse(text: str | bytes, source: str) -> Any:
    """Parse YAML 1.2, in which `no` is Norwegian and a repeated key is an error."""
    reader = YAML(typ="safe")
    reader.Constructor = _Constructor
    try:
        return reader.load(text)
    except (YAMLError, ValueError) as error:  # a date such as 2024-13-01 raises the second
        line = f", line {mark.line + 1}," if (mark := getattr(error, "problem_mark", None)) else ""
        problem = (getattr(error, "problem", None) or str(error)).splitlines()[0].partition(" with value")[0]
        raise InputError(f"{source}{line} is not valid UTF-8 YAML: {problem}") from None
