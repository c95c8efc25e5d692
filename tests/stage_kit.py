"""Run one stage by itself, with the default config."""

import tempfile
import typing
from pathlib import Path

import pyarrow as pa
import yaml

CONF = Path(__file__).parents[1] / "conf"
CACHE = tempfile.TemporaryDirectory()


def build(stage, languages=("en", "ko"), **overrides):
    defaults = {}
    for file in [*CONF.glob("default.yaml"), *CONF.glob(f"sections/{stage.name}.yaml")]:
        defaults |= yaml.safe_load(file.read_text())
    (settings_type,) = typing.get_args(stage.__orig_bases__[0])
    settings = settings_type(**defaults[stage.name] | overrides)
    return stage(stage(settings, languages).prepare(Path(CACHE.name)), languages)


def batch(texts, language="en", **columns):
    texts = pa.array(texts, pa.string())
    return pa.record_batch({"text": texts, "language": pa.array([language] * len(texts), pa.string()), **columns})


def failures(outcome, row=0):
    return [check.rule for check in outcome.checks if check.failed[row]]
