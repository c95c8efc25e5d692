"""What a dump records of how it was made, free of secrets and personal data."""

import re
from collections.abc import Sequence
from typing import Any

import pyarrow as pa

from pipeline.assets import public_name
from pipeline.config import Config
from pipeline.insights import DROPPED_EXAMPLES, Insights
from pipeline.sampling import SHOWN_CHARACTERS
from pipeline.storage import absolute, redact
from stages.pii import mask
from stages.removed import Removals

_SECRET_NAME = re.compile(r"(?:^|_)(?:key|apikey|token|secret|password|passwd|credentials?|auth\w*)$", re.IGNORECASE)


def public_config(config: Config) -> dict[str, Any]:
    tree = config.map_assets(public_name).model_dump(mode="json")
    return tree | {name: _without_secrets(tree[name]) for name in ("commoncrawl", "plugins")}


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
    texts = pa.array([example.text for example in quoted], pa.string())
    if config.pii.enabled:
        texts = mask(texts, config.pii.kinds)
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


def _without_secrets(value: Any, name: str = "") -> Any:
    if isinstance(value, dict):
        return {key: _without_secrets(inner, key) for key, inner in value.items()}
    if isinstance(value, list):
        return [_without_secrets(inner, name) for inner in value]
    if isinstance(value, str):
        return "***" if _SECRET_NAME.search(name) else redact(value)
    return value
