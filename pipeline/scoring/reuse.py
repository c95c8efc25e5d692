"""Keep scorers from call to call of the Python API, until a file that they were made from changes."""

from functools import lru_cache
from pathlib import Path
from typing import Generic, TypeVar

from lpdata.pipeline.config.settings import Config, load_config
from lpdata.pipeline.scoring.arguments import Changes, ConfigSource, config_file, config_from, overrides
from lpdata.pipeline.scoring.pages import PageExtractor
from lpdata.pipeline.scoring.scorer import MEASURING
from lpdata.pipeline.scoring.scores import DocumentScorer

Kind = TypeVar("Kind", PageExtractor, DocumentScorer)

_MOST_KEPT = 4  # Each holds its own copy of the models.


def scorer_for(kind: type[Kind], config: ConfigSource, settings: Changes) -> Kind:
    if isinstance(config, Config):
        return kind(config_from(config, settings))
    with MEASURING:
        return _kept(kind, config_file(config), overrides(settings), Path.cwd()).current()


class _Kept(Generic[Kind]):
    def __init__(self, kind: type[Kind], file: Path | None, changes: tuple[str, ...]) -> None:
        self._kind: type[Kind] = kind
        self._file = file
        self._changes = changes
        self._load()

    def current(self) -> Kind:
        if _versions(self._sources) != self._versions:
            self._load()
        return self._scorer

    def _load(self) -> None:
        self._scorer: Kind = self._kind(load_config(self._file, self._changes))
        assets = (Path(name) for step in self._scorer.steps for name in step.checksums)
        local_assets = [path for path in assets if path.is_absolute()]
        self._sources = [self._file, *local_assets] if self._file else local_assets
        self._versions = _versions(self._sources)


@lru_cache(_MOST_KEPT)
def _kept(kind: type[Kind], file: Path | None, changes: tuple[str, ...], _working_folder: Path) -> _Kept[Kind]:
    """The working folder is a part of the key, because it gives relative paths their meaning."""
    return _Kept(kind, file, changes)


def _versions(sources: list[Path]) -> dict[Path, tuple[int, int]]:
    files = (file for source in sources for file in (source, *source.rglob("*")) if file.is_file())
    statuses = {file: file.stat() for file in files}
    return {file: (status.st_mtime_ns, status.st_size) for file, status in statuses.items()}
