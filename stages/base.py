"""What a stage is: it measures a batch of documents, and the pipeline decides from the measures."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any, ClassVar, Generic, Self, TypeVar, get_args

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import ArrayLike, NDArray
from pydantic import AfterValidator, BaseModel, ConfigDict, ValidationInfo

from lpdata.models.support.errors import InputError
from lpdata.models.support.folder import locate

Value = TypeVar("Value")
Mask = NDArray[np.bool_]


def _change_asset(name: str, info: ValidationInfo) -> str:
    return info.context(name) if info.context else name


Asset = Annotated[str, AfterValidator(_change_asset)]
"""A model or list named in the config. The pipeline fetches it, checksums it and sends it to the
executors, so a stage only ever sees a value that `lpdata.models.support.folder.locate` turns into a local path."""


class Section(BaseModel):
    """A typed part of the config. Each field has its default, and a docstring that gives the reason."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, validate_default=True)

    def map_assets(self, change: Callable[[str], str]) -> Self:
        """Make a copy in which every `Asset`, however deeply it is nested, has been passed through `change`."""
        return self.model_validate(self.model_dump(), context=change)


class Settings(Section):
    enabled: bool = True


@dataclass(frozen=True)
class Check:
    """One rule's verdict on each document of a batch. NaN stands for a value that was not measured."""

    rule: str
    failed: Mask
    value: ArrayLike = np.nan
    threshold: ArrayLike = np.nan


def at_least(rule: str, value: NDArray[Any], threshold: ArrayLike) -> Check:
    return Check(rule, np.less(value, threshold), value, threshold)


def at_most(rule: str, value: NDArray[Any], threshold: ArrayLike) -> Check:
    return Check(rule, np.greater(value, threshold), value, threshold)


@dataclass(frozen=True)
class Outcome:
    """A document is dropped for the first check that it fails."""

    checks: Sequence[Check] = ()
    columns: Mapping[str, pa.Array] = field(default_factory=dict)  # new or replaced, a value for each document
    counts: Mapping[str, int] = field(default_factory=dict)  # summed into the manifest


SettingsType = TypeVar("SettingsType", bound=Settings)


class Stage(ABC, Generic[SettingsType]):
    """Construction is cheap: a stage loads its model in a `cached_property`, once in each worker."""

    name: ClassVar[str]
    """The stage has this name in the config and in the ledger."""

    columns: ClassVar[Mapping[str, pa.DataType]] = {}
    """The stage adds these columns to the corpus, in whichever pass it runs."""

    working_columns: ClassVar[Mapping[str, pa.DataType]] = {}
    """The stage adds these columns for later stages. They are carried from pass to pass, but not published."""

    depends_on: ClassVar[set[str] | None] = None
    """Only these settings affect the stage's outcome. None stands for all of them."""

    compares_documents: ClassVar[bool] = False
    """Such a stage needs other documents than the one that it judges, so `lpdata score` leaves it out."""

    def __init__(self, settings: SettingsType, languages: Sequence[str]) -> None:
        self.settings = settings
        self.languages = languages

    @classmethod
    def settings_type(cls) -> type[Settings]:
        """This is the `X` of `class Mine(Stage[X])`."""
        arguments = (argument for base in getattr(cls, "__orig_bases__", ()) for argument in get_args(base))
        return next((found for found in arguments if isinstance(found, type) and issubclass(found, Settings)), Settings)

    def decisive_settings(self) -> Any:
        """The stage's fingerprint covers these values. Each asset stands in the settings as its checksum.

        None says that with these settings the stage has nothing to do.
        """
        return self.settings.model_dump(mode="json", include=self.depends_on)

    def prepare(self, cache: Path) -> SettingsType:
        """Run once, before any work: raise `InputError` for a missing model, and compile lists into `cache`.

        Returns the settings that workers get.
        """
        return self.settings

    @abstractmethod
    def apply(self, documents: pa.RecordBatch) -> Outcome:
        """A document's outcome must not depend on which others share its batch."""


def by_language(documents: pa.RecordBatch) -> Iterator[tuple[str, NDArray[np.intp]]]:
    """Yield each language of the batch, with the positions of its documents."""
    encoded = pc.dictionary_encode(documents["language"].fill_null("und"))
    codes = encoded.indices.to_numpy()
    for code, language in enumerate(encoded.dictionary.to_pylist()):
        yield language, np.flatnonzero(codes == code)


def load_models(
    kind: str, names: Mapping[str, str | None], languages: Sequence[str], load: Callable[[Path], Value]
) -> dict[str, Value]:
    """Load the model of each language, except those whose name is null."""
    if "default" not in names and (missing := [language for language in languages if language not in names]):
        raise InputError(
            f"{kind}.models.{missing[0]} is not set: name a folder from `lpdata train {kind}`, or null to go without"
        )
    return {language: load(locate(name)) for language in languages if (name := for_language(names, language))}


def for_language(values: Mapping[str, Value], language: str) -> Value:
    """Read a per-language setting. The key `default` serves every language without its own."""
    return values[language] if language in values else values["default"]
