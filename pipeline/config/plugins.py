"""Load the user's own stages, which are named in the config as `module:Class`."""

import inspect
import re
import secrets
import shutil
import sys
from collections.abc import Iterator, Sequence
from importlib import import_module
from pathlib import Path
from typing import Any

from lpdata.models.support.errors import InputError
from lpdata.models.support.folder import checksum
from lpdata.pipeline.config.assets import fingerprint
from lpdata.pipeline.config.settings import Config, Plugin, validated
from lpdata.pipeline.inputs.readers import RECORD
from lpdata.pipeline.records.schema import DOCUMENT
from lpdata.stages.base import Settings, Stage

_IMPORT_ADVICE = ". Import the base classes as in `from lpdata import Outcome, Settings, Stage`"
_OUR_PACKAGE = "lpdata"
_RESERVED_COLUMNS = {*DOCUMENT.names, *RECORD.names, "dump", "similarity", "verdict"} - {
    "text",
    "words",
    "domain",
    "domain_score",
}


def load_plugins(plugins: Sequence[Plugin]) -> Iterator[tuple[type[Stage[Any]], Settings]]:
    taken = {"read", *Config.model_fields}
    for plugin, kind in [(plugin, _import(plugin.stage)) for plugin in plugins]:
        name = getattr(kind, "name", "")
        if not re.fullmatch(r"[\w-]+", name) or name in taken:
            raise InputError(f"plugin {plugin.stage} needs a `name` of one word that no other stage has")
        if reserved := sorted(_RESERVED_COLUMNS & kind.columns.keys()):
            raise InputError(f"plugin {plugin.stage} cannot set the column {reserved[0]}, which is lpdata's own")
        taken.add(name)
        yield kind, validated(kind.settings_type(), plugin.settings, prefix=f"plugins.{name}.")


def code_checksum(kind: type[Stage[Any]]) -> str:
    return fingerprint(sorted(map(checksum, {Path(inspect.getfile(kind)), *_sources(kind).values()})))


def pack_plugins(kinds: Sequence[type[Stage[Any]]], scratch: Path) -> Path | None:
    """Make a zip file for the executors' `sys.path`, if any of the stages is the user's."""
    folder = scratch / f"lpdata-plugins-{secrets.token_hex(4)}"
    for kind in kinds:
        for name, file in _sources(kind).items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, folder / name)
    return Path(shutil.make_archive(str(folder), "zip", folder)) if folder.exists() else None


def _sources(kind: type[Stage[Any]]) -> dict[Path, Path]:
    """List, by import path, the plugin's file unless it is in a package, and all imported from the working folder."""
    if kind.__module__.partition(".")[0] == _OUR_PACKAGE:
        return {}
    own = Path(inspect.getfile(kind))
    single = {Path(own.name): own} if own.stem == kind.__module__ else {}
    return single | {file: file.absolute() for file in _imported_from_here()}


def _imported_from_here() -> Iterator[Path]:
    for name, module in list(sys.modules.items()):
        if "." in name or name == _OUR_PACKAGE or not (spec := getattr(module, "__spec__", None)):
            continue
        if spec.origin == str(Path.cwd() / f"{name}.py"):
            yield Path(f"{name}.py")
        elif str(Path.cwd() / name) in (spec.submodule_search_locations or ()):
            yield from Path(name).rglob("*.py")


def _import(name: str) -> type[Stage[Any]]:
    if not re.fullmatch(r"\w[\w.]*(?<!\.py):\w+", name):
        raise InputError(f"a plugin is named as module:Class, such as my_stages:NoCoupons, not {name}")
    module, _, attribute = name.partition(":")
    if str(Path.cwd()) not in sys.path:
        sys.path.append(str(Path.cwd()))  # last, so that nothing there shadows lpdata
    try:
        kind = getattr(import_module(module), attribute)
    except (ImportError, AttributeError, SyntaxError) as error:
        raise InputError(
            f"cannot load the plugin {name}: {error}{_IMPORT_ADVICE if _is_old_import(error) else ''}"
        ) from None
    if not (inspect.isclass(kind) and issubclass(kind, Stage)) or inspect.isabstract(kind):
        raise InputError(f"plugin {name} must subclass lpdata.Stage and define `apply`{_IMPORT_ADVICE}")
    return kind


def _is_old_import(error: Exception) -> bool:
    """Before 0.2, lpdata's own folders were installed under these names."""
    return isinstance(error, ImportError) and (error.name or "").partition(".")[0] in ("stages", "models", "pipeline")
