"""Keep scorers from call to call of the Python API, until a file that they were made from changes."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from lpdata.pipeline.config.settings import Config
from lpdata.pipeline.config.steps import Step
from lpdata.pipeline.scoring.arguments import Changes, ConfigSource, config_file, config_from, overrides
from lpdata.pipeline.scoring.pages import PageExtractor
from lpdata.pipeline.scoring.scorer import MEASURING
from lpdata.pipeline.scoring.scores import DocumentScorer

Kind = TypeVar("Kind", PageExtractor, DocumentScorer)

_MOST_KEPT = 4  # Each holds its own copy of the models.


class _Kept(NamedTuple):
    scorer: Any
    sources: list[Path]
    versions: dict[Path, tuple[int, int]]


_kept: dict[object, _Kept] = {}  # The most recently used comes last.


def scorer_for(kind: type[Kind], config: ConfigSource, settings: Changes) -> Kind:
    if isinstance(config, Config):
        return kind(config_from(config, settings))
    file = config_file(config)
    key = (kind, file, overrides(settings), Path.cwd())  # The working folder gives relative paths their meaning.
    with MEASURING:
        kept = _kept.pop(key, None)
        if kept is None or kept.versions != _versions(kept.sources):
            scorer = kind(config_from(file, settings))
            sources = _sources(file, scorer.steps)
            kept = _Kept(scorer, sources, _versions(sources))
        _kept[key] = kept
        if len(_kept) > _MOST_KEPT:
            del _kept[next(iter(_kept))]
    return kept.scorer


def _sources(config: Path | None, steps: Sequence[Step]) -> list[Path]:
    """List the config and the user's local models and lists. Bundled and remote ones have no absolute path."""
    assets = [Path(name) for step in steps for name in step.checksums if Path(name).is_absolute()]
    return [config, *assets] if config else assets


def _versions(sources: list[Path]) -> dict[Path, tuple[int, int]]:
    files = (file for source in sources for file in (source, *source.rglob("*")) if file.is_file())
    statuses = {file: file.stat() for file in files}
    return {file: (status.st_mtime_ns, status.st_size) for file, status in statuses.items()}
