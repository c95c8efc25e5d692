"""The whole pipeline, in order."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property
from importlib.metadata import version
from typing import Any

import pyarrow as pa

from lpdata.models.support.folder import checksum, locate
from lpdata.pipeline.config import assets
from lpdata.pipeline.config.plugins import code_checksum, load_plugins
from lpdata.pipeline.config.settings import Config
from lpdata.pipeline.storage import Storage
from lpdata.stages.base import Settings, Stage
from lpdata.stages.decontaminate import Decontaminate
from lpdata.stages.domain import Domain
from lpdata.stages.duplicates import Duplicates
from lpdata.stages.extract import Extract
from lpdata.stages.heuristics import Heuristics, Notices
from lpdata.stages.language import CrawlerLanguage, Language
from lpdata.stages.lines import Lines
from lpdata.stages.minhash import MinHash
from lpdata.stages.optout import OptOut
from lpdata.stages.pii import Pii
from lpdata.stages.quality import Quality
from lpdata.stages.removed import Removed, RemovedSettings
from lpdata.stages.support.stand_ins import STAND_INS
from lpdata.stages.tokens import Tokens
from lpdata.stages.uniblock import Uniblock
from lpdata.stages.url import UrlFilter

Kind = type[Stage[Any]]

# Pass 1: a task for each shard.
EXTRACT: Sequence[Kind] = (UrlFilter, CrawlerLanguage, Extract)
# Pass 2: these run before the shuffle that brings each site's pages together,
ADMIT: Sequence[Kind] = (OptOut, Language)
# and these after it.
CLEAN: Sequence[Kind] = (Lines, Notices, Heuristics, MinHash)
# Pass 3: once the hashes have been compared. The user's own stages come next,
SELECT: Sequence[Kind] = (Duplicates, Uniblock, Quality, Domain, Decontaminate)
# and then those that prepare the text for its readers.
FINISH: Sequence[Kind] = (Pii, Tokens)


@dataclass(frozen=True)
class Step:
    """A stage that is ready to run. It pickles as its settings, and is built where it is first used."""

    kind: Kind
    settings: Settings
    languages: Sequence[str]
    fingerprint: str  # of all that decides its outcome
    checksums: Mapping[str, str]  # of its models and lists
    find_asset: Callable[[str], str] = str

    @cached_property
    def stage(self) -> Stage[Any]:
        return self.kind(self.settings.map_assets(self.find_asset), self.languages)


@dataclass(frozen=True)
class Recipe:
    extract: Sequence[Step]
    admit: Sequence[Step]
    clean: Sequence[Step]
    select: Sequence[Step]

    @classmethod
    def of(cls, config: Config, removed: Sequence[str] = ()) -> "Recipe":
        """Raises `InputError` for a missing model. `removed` are the addresses that the corpus must not hold."""

        def steps(kinds: Iterable[Kind]) -> list[Step]:
            return prepare_stages(kinds, config)

        removals = [_prepare(Removed, RemovedSettings(entries=list(removed)), config)] if removed else []
        select = [*steps(SELECT), *prepare_plugins(config), *steps(FINISH)]
        return cls(steps(EXTRACT), removals + steps(ADMIT), steps(CLEAN), select)

    @property
    def steps(self) -> list[Step]:
        return [*self.extract, *self.admit, *self.clean, *self.select]

    @property
    def stage_names(self) -> list[str]:
        """A name that several steps share stands where the last of them runs."""
        return ["read", *reversed(dict.fromkeys(step.kind.name for step in reversed(self.steps)))]

    @property
    def columns(self) -> dict[str, pa.DataType]:
        return {name: kind for step in self.select for name, kind in step.kind.columns.items()}

    def map_steps(self, change: Callable[[Step], Step]) -> "Recipe":
        return replace(self, **{part.name: list(map(change, getattr(self, part.name))) for part in fields(self)})


def fingerprint_of(steps: Iterable[Step], *earlier: object) -> str:
    return assets.fingerprint(version("lpdata"), [step.fingerprint for step in steps], *earlier)


def prepare_stages(kinds: Iterable[Kind], config: Config) -> list[Step]:
    """A stage that is turned off is left out, unless later ones need a stand-in for it."""
    chosen = [kind if getattr(config, kind.name).enabled else STAND_INS.get(kind) for kind in kinds]
    return [_prepare(kind, getattr(config, kind.name), config) for kind in chosen if kind]


def prepare_plugins(config: Config) -> list[Step]:
    return [
        _prepare(kind, settings, config, code=code_checksum(kind))
        for kind, settings in load_plugins(config.plugins)
        if settings.enabled
    ]


def _prepare(kind: Kind, settings: Settings, config: Config, code: str = "") -> Step:
    languages, checksums, content = config.language.keep, {}, {}

    def fetch(name: str) -> str:
        local = assets.fetch(name, Storage(config.storage))
        content[local] = checksums[assets.public_name(name)] = checksum(locate(local))
        return local

    local = settings.map_assets(fetch) if settings.enabled else settings
    decisive = local.map_assets(lambda name: content.get(name, name)).model_dump(mode="json", include=kind.depends_on)
    fingerprint = assets.fingerprint(kind.__name__, code, decisive)
    return Step(kind, kind(local, languages).prepare(assets.cache_folder()), languages, fingerprint, checksums)
