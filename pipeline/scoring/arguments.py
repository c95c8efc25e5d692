"""The `config` and `settings` arguments that every function of the Python API takes."""

import json
import os
from collections.abc import Mapping, Sequence, Set
from pathlib import Path

import numpy as np

from lpdata.models.support.errors import InputError
from lpdata.pipeline.config.settings import Config, load_config

Location = str | os.PathLike[str]
ConfigSource = Location | Config | None
Changes = Mapping[str, object] | Sequence[str] | None
"""Values by their dotted or nested keys, or the `KEY=VALUE` strings that `--set` takes."""


def config_from(config: ConfigSource, settings: Changes) -> Config:
    """A command passes the config that it has already loaded, because its file may be a pipe."""
    if not isinstance(config, Config):
        return load_config(config_file(config), overrides(settings))
    if settings:
        raise InputError("settings cannot change a config that is already loaded; pass the config's file instead")
    return config


def config_file(config: Location | None) -> Path | None:
    if config is None:
        return None
    if not isinstance(config, str | os.PathLike):
        raise InputError(f"config takes a YAML file's path, not a {type(config).__name__}; pass values as settings=")
    return Path(config)


def overrides(settings: Changes) -> tuple[str, ...]:
    """Spell the settings as `--set` takes them. JSON is a part of YAML, so every value keeps its type."""
    if isinstance(settings, Mapping):
        return tuple(f"{key}={_as_json(key, value)}" for key, value in settings.items())
    return (settings,) if isinstance(settings, str) else tuple(settings or ())


def _as_json(key: str, value: object) -> str:
    try:
        return json.dumps(value, ensure_ascii=False, default=_plain)
    except TypeError as error:
        raise InputError(f"config key {key}: {error}; use strings, paths, numbers, lists and dicts") from None


def _plain(value: object) -> object:
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, Set):
        return sorted(value)
    if isinstance(value, np.generic | np.ndarray):
        return value.tolist()
    raise TypeError(f"a setting cannot hold {value!r:.60}")
