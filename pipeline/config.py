"""One immutable config: the defaults, then the user's file, then each `--set`."""

from collections.abc import Sequence
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import Field, NonNegativeFloat, NonNegativeInt, ValidationError
from ruamel.yaml import YAML, YAMLError

from models.errors import InputError
from pipeline.commoncrawl import CommonCrawlSettings
from pipeline.storage import StorageSettings
from stages.base import Section
from stages.decontaminate import DecontaminateSettings
from stages.domain import DomainSettings
from stages.extract import ExtractSettings
from stages.heuristics import HeuristicsSettings
from stages.language import LanguageSettings
from stages.lines import LinesSettings
from stages.minhash import MinHashSettings
from stages.optout import OptOutSettings
from stages.pii import PiiSettings
from stages.quality import QualitySettings
from stages.tokens import TokensSettings
from stages.uniblock import UniblockSettings
from stages.url import UrlFilterSettings

SectionType = TypeVar("SectionType", bound=Section)
Tree = dict[str, Any]

DEFAULTS = Path(__file__).parents[1] / "conf" / "default.yaml"


class RunSettings(Section):
    max_unreachable_shards: NonNegativeInt
    file_megabytes: float = Field(gt=0)
    task_megabytes: float = Field(gt=0)
    keep_work_dumps: NonNegativeInt
    core_hour_price: NonNegativeFloat


class Plugin(Section):
    stage: Annotated[str, Field(pattern=r"^[\w.]+:\w+$")]
    settings: Tree = Field(default_factory=dict)


class Config(Section):
    url: UrlFilterSettings
    extract: ExtractSettings
    optout: OptOutSettings
    language: LanguageSettings
    lines: LinesSettings
    heuristics: HeuristicsSettings
    minhash: MinHashSettings
    uniblock: UniblockSettings
    quality: QualitySettings
    domain: DomainSettings
    decontaminate: DecontaminateSettings
    plugins: list[Plugin]
    pii: PiiSettings
    tokens: TokensSettings
    run: RunSettings
    storage: StorageSettings
    commoncrawl: CommonCrawlSettings


def load_config(file: Path | None = None, overrides: Sequence[str] | None = None) -> Config:
    tree = defaults()
    if file is not None:
        tree = merge(tree, _read(file))
    for override in overrides or ():
        tree = merge(tree, _parse_override(override))
    return validated(Config, tree)


def defaults() -> Tree:
    tree = _read(DEFAULTS)
    for section in (Path(__file__).parents[1] / "conf/sections").glob("*.yaml"):
        tree |= _read(section)
    return tree


def merge(base: Any, change: Any) -> Any:
    """Mappings merge key by key, and anything else is replaced."""
    if isinstance(base, dict) and isinstance(change, dict):
        return base | {key: merge(base.get(key), value) for key, value in change.items()}
    if isinstance(base, dict) and change is None:  # a heading whose lines are all commented out
        return base
    if isinstance(base, list) and isinstance(change, str):  # --set language.keep=en,ko
        return [item.strip() for item in change.split(",")]
    return change


def validated(section: type[SectionType], tree: Tree, prefix: str = "") -> SectionType:
    try:
        return section.model_validate(tree)
    except ValidationError as errors:
        error = errors.errors()[0]
        key = prefix + ".".join(map(str, error["loc"]))
        if error["type"] != "extra_forbidden":
            raise InputError(f"config key {key}: {error['msg'].removeprefix('Value error, ')}") from None
        similar = get_close_matches(key, _keys(defaults()), n=1)
        raise InputError(f"unknown config key {key}" + "".join(f"; did you mean {name}?" for name in similar)) from None


def _keys(tree: Tree) -> list[str]:
    nested = {key: _keys(value) for key, value in tree.items() if isinstance(value, dict)}
    return [*tree, *(f"{key}.{inner}" for key, keys in nested.items() for inner in keys)]


def _read(file: Path) -> Tree:
    try:
        tree = _parse(file.read_bytes(), str(file)) or {}
    except OSError as error:
        raise InputError(f"cannot read the config {file}: {error.strerror}") from None
    if not isinstance(tree, dict):
        raise InputError(f"{file} must hold `section:` headings with `key: value` lines below them")
    return tree


def _parse_override(override: str) -> Tree:
    key, equals, text = override.partition("=")
    if not equals:
        raise InputError(f"--set takes KEY=VALUE, not {override}")
    value = _parse(text, f"--set {key}")
    for name in reversed(key.strip().split(".")):
        value = {name: value}
    return value


def _parse(text: str | bytes, source: str) -> Any:
    """YAML 1.2, in which `no` is Norwegian and a repeated key is an error."""
    try:
        return YAML(typ="safe").load(text)
    except YAMLError as error:
        line = f", line {mark.line + 1}," if (mark := getattr(error, "problem_mark", None)) else ""
        problem = getattr(error, "problem", None) or str(error).splitlines()[0]
        raise InputError(f"{source}{line} is not valid UTF-8 YAML: {problem}") from None
