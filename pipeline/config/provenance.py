"""What a dump records of how it was made, free of secrets and personal data."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from lpdata.models.support.errors import InputError
from lpdata.pipeline.config.assets import public_name
from lpdata.pipeline.config.layers import Tree, difference, merge, read_layer, walk
from lpdata.pipeline.config.settings import Config, defaults, validated
from lpdata.pipeline.corpus.manifest import Summary
from lpdata.pipeline.inputs.names import mask_paths
from lpdata.pipeline.storage import absolute, redact

_OF_THE_PLACE = {"run", "storage", "commoncrawl"}  # the sections that do not decide what is kept
_FORMAT_1_DEFAULTS = Path(__file__).parents[2] / "conf/format-1-defaults.yaml"
_LISTS = {"url": {"blocklists", "allowlists", "categories"}, "decontaminate": {"benchmarks"}}
_HIDDEN = "***"
_SECRET_NAME = re.compile(r"keys?(?![a-z])|token(?!iz)|secret|pass(w|phrase)|pwd|credential|auth(?!ors?$)|cookie", re.I)


def public_config(config: Config) -> Tree:
    tree = config.map_assets(public_name).model_dump(mode="json")
    crawls = {key: redact(absolute(address)) for key, address in tree["commoncrawl"].items()}
    return tree | {"commoncrawl": crawls, "plugins": _without_secrets(tree["plugins"])}


def chosen_settings(config: Config) -> Tree:
    """Find what the user has changed. A later release can then apply that to its own defaults."""
    return difference(public_config(config), public_config(Config()))


def chosen_in(dump: Summary) -> Tree:
    if dump.format_version == 1:
        return difference(dump.config, read_layer(_FORMAT_1_DEFAULTS))
    return dump.changes


def lists_in(dump: Summary) -> Tree:
    """Find the blocklists and benchmarks that the dump was made with."""
    chosen = chosen_in(dump)
    lists = {
        name: {key: chosen[name][key] for key in keys & chosen.get(name, {}).keys()} for name, keys in _LISTS.items()
    }
    return {name: section for name, section in lists.items() if section}


def restored_config(chosen: Tree, present: Config) -> Config:
    """Combine a dump's own stage settings with today's storage, services and sizes."""
    tree = merge(defaults(), chosen) | present.model_dump(include=_OF_THE_PLACE)
    today = {plugin.stage: plugin.model_dump() for plugin in present.plugins}
    plugins = [today.get(plugin["stage"], plugin) if _HIDDEN in str(plugin) else plugin for plugin in tree["plugins"]]
    return with_secrets(validated(Config, tree | {"plugins": plugins}))


def with_secrets(config: Config) -> Config:
    """Refuse a config whose plugins still have the placeholders that a manifest holds for their secrets."""
    if any(_HIDDEN in str(plugin.settings) for plugin in config.plugins):
        raise InputError("the stored dump lacks the secrets of its plugins, so name those plugins in a config")
    return config


def changed_settings(one: Summary, other: Summary) -> list[str]:
    """List the settings that decide what is kept, and that the owners of two dumps chose differently."""
    ours = dict(walk(chosen_in(one)))
    theirs = dict(walk(chosen_in(other)))
    sections = {key for key, value in (*ours.items(), *theirs.items()) if isinstance(value, dict)}
    differing = (key for key in ours | theirs if key not in sections and ours.get(key, ...) != theirs.get(key, ...))
    return [key for key in differing if key.partition(".")[0] not in _OF_THE_PLACE]


def public_inputs(inputs: Sequence[str], crawl: str | None) -> list[str]:
    """Spell the inputs so that they mean the same from any folder and on any day."""
    named = (f"cc:{crawl}" if given == "cc:latest" and crawl else given for given in inputs)
    return [given if given.startswith("cc:") else _public_path(given) for given in named]


def _public_path(given: str) -> str:
    return mask_paths([redact(absolute(given))])[0]


def _without_secrets(value: Any, is_secret: bool = False) -> Any:
    """Hide the text under a key that sounds secret, and addresses with a password or a query."""
    if isinstance(value, dict):
        return {key: _without_secrets(item, is_secret or bool(_SECRET_NAME.search(key))) for key, item in value.items()}
    if isinstance(value, list):
        return [_without_secrets(item, is_secret) for item in value]
    return _HIDDEN if isinstance(value, str) and (is_secret or redact(value) != value) else value
