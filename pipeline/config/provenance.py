"""What a dump records of how it was made, free of secrets and personal data."""

import re
from collections.abc import Sequence
from typing import Any

import pyarrow as pa

from lpdata.models.support.errors import InputError
from lpdata.pipeline.config.assets import public_name
from lpdata.pipeline.config.layers import Tree, merge, walk
from lpdata.pipeline.config.settings import Config, defaults, validated
from lpdata.pipeline.corpus.insights import DROPPED_EXAMPLES, Insights
from lpdata.pipeline.passes.sampling import SHOWN_CHARACTERS
from lpdata.pipeline.storage import absolute, redact
from lpdata.stages.pii import mask
from lpdata.stages.removed import Removals

_OF_THE_PLACE = {"run", "storage", "commoncrawl"}  # the sections that do not decide what is kept
_HIDDEN = "***"
_SECRET_NAME = re.compile(r"keys?(?![a-z])|token(?!iz)|secret|pass(w|phrase)|pwd|credential|auth(?!ors?$)|cookie", re.I)


def public_config(config: Config) -> Tree:
    tree = config.map_assets(public_name).model_dump(mode="json")
    crawls = {key: redact(absolute(address)) for key, address in tree["commoncrawl"].items()}
    return tree | {"commoncrawl": crawls, "plugins": _without_secrets(tree["plugins"])}


def restored_config(stored: Tree, present: Config) -> Config:
    """A dump's own stage settings, with today's place. A plugin whose secrets were not stored gets today's."""
    tree = merge(defaults(), stored) | present.model_dump(include=_OF_THE_PLACE)
    today = {plugin.stage: plugin.model_dump() for plugin in present.plugins}
    plugins = [today.get(one["stage"]) if _HIDDEN in str(one) else one for one in tree["plugins"]]
    if None in plugins:
        raise InputError("the secrets of its plugins were not stored, so name those plugins in the config")
    return validated(Config, tree | {"plugins": plugins})


def changed_settings(one: Tree, other: Tree) -> list[str]:
    """The keys, of those that decide what is kept, in which two stored configs differ."""
    theirs = dict(walk(other))
    differing = (key for key, value in walk(one) if not isinstance(value, dict) and theirs.get(key, value) != value)
    return [key for key in differing if key.partition(".")[0] not in _OF_THE_PLACE]


def public_inputs(inputs: Sequence[str], crawl: str | None) -> list[str]:
    """As they would be given again, from any folder and on any day."""
    named = (f"cc:{crawl}" if given == "cc:latest" and crawl else given for given in inputs)
    return [given if given.startswith("cc:") else redact(absolute(given)) for given in named]


def fit_to_store(insights: Insights, config: Config, removed: Sequence[str]) -> Insights:
    """Only kept pages stand for those that passed a rule, and text is masked as in the corpus."""
    for rule, examples in insights.passed.items():
        insights.passed[rule] = [one for one in examples if one.id in insights.confirmed][:DROPPED_EXAMPLES]
    insights.confirmed = set()
    forget(insights, Removals(removed))
    quoted = [example for examples in insights.examples() for example in examples if example.text]
    texts = mask(pa.array([example.text for example in quoted], pa.string()), config.pii.masked)
    for example, text in zip(quoted, texts.to_pylist(), strict=True):
        example.text = text[:SHOWN_CHARACTERS]
    return insights


def forget(insights: Insights, removed: Removals) -> None:
    for examples in insights.examples():
        gone = removed.cover(pa.array([example.url for example in examples], pa.string()))
        examples[:] = [example for example, is_gone in zip(examples, gone, strict=True) if not is_gone]
    sites = list(insights.sites)
    for site, is_gone in zip(sites, removed.cover(pa.array(sites, pa.string())), strict=True):
        if is_gone:
            del insights.sites[site]


def _without_secrets(value: Any, is_secret: bool = False) -> Any:
    """Hides the text under a key that sounds secret, and addresses with a password or a query."""
    if isinstance(value, dict):
        return {key: _without_secrets(item, is_secret or bool(_SECRET_NAME.search(key))) for key, item in value.items()}
    if isinstance(value, list):
        return [_without_secrets(item, is_secret) for item in value]
    return _HIDDEN if isinstance(value, str) and (is_secret or redact(value) != value) else value
