"""Run one stage by itself, with the default config."""

import tempfile
from pathlib import Path

import pyarrow as pa

from lpdata.pipeline.config.settings import STAGE_SECTIONS, defaults

DEFAULTS = defaults()
CACHE = tempfile.TemporaryDirectory()


def build(stage, languages=("en", "ko"), **overrides):
    settings = STAGE_SECTIONS[stage.name](**DEFAULTS[stage.name] | overrides)
    return stage(stage(settings, languages).prepare(Path(CACHE.name)), languages)


def batch(texts, language="en", **columns):
    texts = pa.array(texts, pa.string())
    return pa.record_batch({"text": texts, "language": pa.array([language] * len(texts), pa.string()), **columns})


def failures(outcome, row=0):
    return [check.rule for check in outcome.checks if check.failed[row]]
