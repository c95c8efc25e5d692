"""The user's own stages, named in the config as `module:Class`."""

import inspect
import re
import sys
from collections.abc import Iterator, Sequence
from importlib import import_module
from pathlib import Path
from types import GenericAlias
from typing import Any, get_args

from models.errors import InputError
from pipeline.config import Config, Plugin, validated
from stages.base import Settings, Stage


def load_plugins(plugins: Sequence[Plugin]) -> Iterator[tuple[type[Stage[Any]], Settings]]:
    taken = {"read", *Config.model_fields}
    for plugin in plugins:
        kind = _import(plugin.stage)
        name = getattr(kind, "name", "")
        if not re.fullmatch(r"[\w-]+", name) or name in taken:
            raise InputError(f"plugin {plugin.stage} needs a `name` of one word that no other stage has")
        taken.add(name)
        yield kind, validated(settings_type(kind), plugin.settings, prefix=f"plugins.{name}.")


def source_of(kind: type[Stage[Any]]) -> Path:
    return Path(inspect.getfile(kind))


def settings_type(kind: type[Stage[Any]]) -> type[Settings]:
    """The `X` of `class Mine(Stage[X])`."""
    bases: Sequence[GenericAlias] = getattr(kind, "__orig_bases__", ())
    arguments = (argument for base in bases for argument in get_args(base))
    return next((found for found in arguments if inspect.isclass(found) and issubclass(found, Settings)), Settings)


def _import(name: str) -> type[Stage[Any]]:
    module, _, attribute = name.partition(":")
    if str(Path.cwd()) not in sys.path:
        sys.path.append(str(Path.cwd()))  # last, so that nothing there shadows lpdata
    try:
        kind = getattr(import_module(module), attribute)
    except (ImportError, AttributeError, SyntaxError) as error:
        raise InputError(f"cannot load the plugin {name}: {error}") from None
    if not (inspect.isclass(kind) and issubclass(kind, Stage)) or inspect.isabstract(kind):
        raise InputError(f"plugin {name} must subclass stages.base.Stage and define `apply`")
    return kind
