"""Turn a config into steps: stages with their settings checked and their models fetched, ready to run."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property
from importlib.metadata import version
from typing import Any

import pyarrow as pa

from lpdata.models.support.folder import checksum, locate
from lpdata.pipeline import recipe
from lpdata.pipeline.config import assets
from lpdata.pipeline.config.code import module_checksum
from lpdata.pipeline.config.plugins import code_checksum, load_plugins
from lpdata.pipeline.config.settings import Config
from lpdata.pipeline.recipe import StageClass
from lpdata.pipeline.storage import Storage
from lpdata.stages.base import Settings, Stage
from lpdata.stages.optout import OptOut
from lpdata.stages.pii import Pii
from lpdata.stages.removed import RemovedSettings
from lpdata.stages.support.stand_ins import STAND_INS


@dataclass(frozen=True)
class Step:
    """A stage that is ready to run. It pickles as its settings, and is built where it is first used."""

    kind: StageClass
    settings: Settings
    languages: Sequence[str]
    fingerprint: str  # covers the code, settings and models that decide its outcome
    checksums: Mapping[str, str]  # by the public name of each model or list
    is_idle: bool
    find_asset: Callable[[str], str] = str

    @cached_property
    def stage(self) -> Stage[Any]:
        return self.kind(self.settings.map_assets(self.find_asset), self.languages)


@dataclass(frozen=True)
class Recipe:
    """The steps of a run, by the part of `lpdata.pipeline.recipe` that names them."""

    extract: Sequence[Step]
    protect: Sequence[Step]
    admit: Sequence[Step]
    clean: Sequence[Step]
    select: Sequence[Step]
    choose: Sequence[Step]
    finish: Sequence[Step]

    @classmethod
    def of(cls, config: Config) -> "Recipe":
        """This raises `InputError` for a missing model."""

        def steps(kinds: Iterable[StageClass]) -> list[Step]:
            return prepare_stages(kinds, config)

        plugins = prepare_plugins(config)
        masking_again = steps([Pii]) if plugins else []  # a plugin may have changed the text
        return cls(
            extract=steps(recipe.EXTRACT),
            protect=steps(recipe.PROTECT),
            admit=steps(recipe.ADMIT),
            clean=steps(recipe.CLEAN),
            select=[*steps(recipe.SELECT), *plugins, *masking_again],
            choose=steps(recipe.CHOOSE),
            finish=steps(recipe.FINISH),
        )

    @property
    def steps(self) -> list[Step]:
        return [step for part in fields(self) for step in getattr(self, part.name)]

    @property
    def stage_names(self) -> list[str]:
        """List the stages in the paper's order, in which copies go before the models.

        A name that several steps share stands where the last of them runs, but opt-outs stand where they are read.
        """
        choosing = [step for step in self.choose if step.kind.name != OptOut.name]
        steps = [*self.extract, *self.protect, *self.admit, *self.clean, *choosing, *self.select, *self.finish]
        last_first = dict.fromkeys(step.kind.name for step in reversed(steps))
        return ["read", *reversed(last_first)]

    @property
    def columns(self) -> dict[str, pa.DataType]:
        """These are the corpus columns that the steps add, those of plugins among them."""
        return {name: kind for step in self.steps for name, kind in step.kind.columns.items()}

    def map_steps(self, change: Callable[[Step], Step]) -> "Recipe":
        return replace(self, **{part.name: list(map(change, getattr(self, part.name))) for part in fields(self)})


def fingerprint_of(steps: Iterable[Step], *earlier: object) -> str:
    return assets.fingerprint(version("lpdata"), [step.fingerprint for step in steps], *earlier)


def prepare_stages(kinds: Iterable[StageClass], config: Config) -> list[Step]:
    """A stage that is turned off or idle is left out, unless later ones need a stand-in for it."""
    chosen = [kind if getattr(config, kind.name).enabled else STAND_INS.get(kind) for kind in kinds]
    steps = [_prepare(kind, getattr(config, kind.name), config) for kind in chosen if kind]
    return [step for step in steps if not step.is_idle]


def prepare_removals(kind: StageClass, settings: RemovedSettings, config: Config) -> list[Step]:
    """No setting turns such a step off."""
    return [_prepare(kind, settings, config)] if settings.entries else []


def prepare_plugins(config: Config) -> list[Step]:
    return [
        _prepare(kind, settings, config, code=code_checksum(kind))
        for kind, settings in load_plugins(config.plugins)
        if settings.enabled
    ]


def _prepare(kind: StageClass, settings: Settings, config: Config, code: str | None = None) -> Step:
    by_public_name: dict[str, str] = {}
    by_local_name: dict[str, str] = {}

    def fetch(name: str) -> str:
        local = assets.fetch(name, Storage(config.storage))
        by_local_name[local] = checksum(locate(local))
        by_public_name[assets.public_name(name)] = by_local_name[local]
        return local

    local = settings.map_assets(fetch) if settings.enabled else settings
    by_content = local.map_assets(lambda name: by_local_name.get(name, name))
    languages = config.language.keep
    decisive = kind(by_content, languages).decisive_settings()
    fingerprint = assets.fingerprint(kind.__name__, code or module_checksum(kind.__module__), decisive)
    prepared = kind(local, languages).prepare(assets.cache_folder())
    return Step(kind, prepared, languages, fingerprint, by_public_name, is_idle=decisive is None)
