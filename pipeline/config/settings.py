"""There is one immutable config. It is made of the defaults, then the user's file, then each `--set`."""

from collections.abc import Collection, Sequence
from copy import deepcopy
from difflib import get_close_matches
from functools import reduce
from operator import getitem
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from pydantic import Field, NonNegativeFloat, NonNegativeInt, ValidationError, create_model, model_validator
from pydantic_core import ErrorDetails

from lpdata.models.support.errors import InputError
from lpdata.pipeline.config.layers import Tree, is_per_language, merge, parse_override, read_layer, walk
from lpdata.pipeline.inputs.commoncrawl import CommonCrawlSettings
from lpdata.pipeline.inputs.settings import InputSettings
from lpdata.pipeline.recipe import STAGES
from lpdata.pipeline.storage import StorageSettings
from lpdata.stages.base import Section
from lpdata.stages.language import LanguageSettings

SectionType = TypeVar("SectionType", bound=Section)


class RunSettings(Section):
    max_unreachable_shards: NonNegativeInt = 0
    """A run fails if more shards than this cannot be read. The manifest names those that were left out."""

    file_megabytes: float = Field(default=512, gt=0)
    """A corpus file holds about this much text, which zstd shrinks to about a third."""

    task_megabytes: float = Field(default=256, gt=0)
    """A task gets about this much text, and the number of tasks follows from that."""

    keep_work_dumps: NonNegativeInt = 2
    """`sync` keeps the working files of this many recent dumps."""

    core_hour_price: NonNegativeFloat = 0.084
    """The report and `estimate` use this price, in dollars. The default is the LP paper's $0.67 for eight cores."""


class Plugin(Section):
    stage: str
    settings: Tree = Field(default_factory=dict)

    @model_validator(mode="before")
    @classmethod
    def _from_name(cls, value: Any) -> Any:
        return {"stage": value} if isinstance(value, str) else value


# Stages that share a name share a section, and the last of them gives its type.
STAGE_SECTIONS = {stage.name: stage.settings_type() for stage in STAGES}
_stage_fields: dict[str, Any] = {name: (section, section()) for name, section in STAGE_SECTIONS.items()}

if TYPE_CHECKING:

    class _StageSections(Section):
        def __getattr__(self, stage: str) -> Any: ...

else:
    _StageSections = create_model("StageSections", __base__=Section, **_stage_fields)


class Config(_StageSections):
    """The config has a section for each stage of the recipe, under the stage's name, and these."""

    plugins: list[Plugin] = []
    """These are stages of your own, such as `- {stage: "my_stages:NoCoupons", settings: {max_mentions: 3}}`."""

    input: InputSettings = InputSettings()
    run: RunSettings = RunSettings()
    storage: StorageSettings = StorageSettings()
    commoncrawl: CommonCrawlSettings = CommonCrawlSettings()


def load_config(
    file: Path | None = None, overrides: Sequence[str] | None = None, inherited: Tree | None = None
) -> Config:
    """`inherited` settings stand in for a file that is not given."""
    layers = [read_layer(file) if file else inherited or {}, *map(parse_override, overrides or ())]
    tree = base = defaults()
    languages = set(tree["language"]["keep"])
    for layer in layers:  # `--set language.keep=en` must not make an error of a file's settings for German
        tree = merge(tree, layer)
        if isinstance(tree["language"], dict):
            languages |= set(validated(LanguageSettings, tree["language"], "language.").keep)
    config = validated(Config, tree)
    _check_languages(base, tree, reduce(merge, layers, Tree()), languages, config.language.keep)
    return config


def defaults() -> Tree:
    return Config().model_dump(mode="json", exclude={name: {"enabled"} for name in STAGE_SECTIONS})


def validated(section: type[SectionType], tree: Tree, prefix: str = "") -> SectionType:
    tree = deepcopy(tree)
    while True:
        try:
            return section.model_validate(tree)
        except ValidationError as errors:
            error = errors.errors()[0]
        if error["type"] not in ("list_type", "tuple_type") or not isinstance(error["input"], str):
            raise InputError(_describe(error, prefix))
        *parents, name = error["loc"]  # --set language.keep=en,ko
        reduce(getitem, parents, tree)[name] = [item.strip() for item in error["input"].split(",")]  # type: ignore[arg-type, index]


def _describe(error: ErrorDetails, prefix: str) -> str:
    key = prefix + ".".join(map(str, error["loc"]))
    if error["type"] == "extra_forbidden" or (error["type"] == "literal_error" and key.endswith(".[key]")):
        key = key.removesuffix(".[key]")
        known = [name for name, _ in walk(defaults())]
        similar = get_close_matches(key, known + [f"{stage}.enabled" for stage in STAGE_SECTIONS], n=1)
        return f"unknown config key {key}" + "".join(f"; did you mean {name}?" for name in similar)
    if error["type"] == "model_type" and key in STAGE_SECTIONS:
        given = f"{error['input']!r:.60}"
        return f"config key {key} is a section, not {given}: set one of its keys, such as {key}.enabled=false"
    if error["input"] == {} and error["type"] != "missing":
        return f"config key {key} has no value: give it one, or leave it out"
    return f"config key {key}: {error['msg'].removeprefix('Value error, ')}"


def _check_languages(base: Tree, tree: Tree, changes: Tree, known: Collection[str], kept: Collection[str]) -> None:
    """Refuse a per-language value that no document could meet."""
    shipped = {key for key, value in walk(base) if is_per_language(key, value)}
    settings = {key: value for key, value in walk(tree) if key in shipped}
    for key, change in walk(changes):
        if key not in settings or not isinstance(change, dict):
            continue
        if unknown := [language for language in change if language not in (*known, "default")]:
            raise InputError(f"config key {key}.{unknown[0]} names no language of language.keep ({', '.join(kept)})")
        if list(change) == ["default"] and settings[key].keys() >= set(kept):
            raise InputError(
                f"config key {key}.default changes nothing, for every kept language has its own value: "
                f"give {key} one value for all, or set {key}.{next(iter(kept))}"
            )
