"""These settings decide what an export holds. Equal settings and an equal corpus give the same files."""

from datetime import date
from typing import Annotated, Any, Literal, Self

from pydantic import Field, PositiveInt, ValidationError, field_validator, model_validator

from lpdata.models.support.errors import InputError
from lpdata.stages.base import Section

Share = Annotated[float, Field(gt=0, le=1)]


class ExportSettings(Section):
    format: Literal["jsonl", "parquet"] = "jsonl"

    languages: list[str] = []
    """By default, every language is exported."""

    domains: list[str] = []
    """By default, every domain is exported but `other`, unless the mix names it."""

    since: date | None = None
    until: date | None = None
    """Both days are included. A document's date is that of its publication, or else that of its capture."""

    words: PositiveInt | None = None
    tokens: PositiveInt | None = None
    """A budget covers both splits, and is never exceeded."""

    best: Share | None = None
    """In place of a budget, take this share of the words."""

    mix: dict[str, Annotated[float, Field(ge=0, le=1)]] = {}
    """This gives a share to a domain, a language or a `language/domain`. The rest keep their proportions."""

    max_site_share: Share | None = None
    """No site gives more than this share of any one language and domain."""

    validation: Annotated[float, Field(ge=0, lt=1)] = 0
    """Whole sites with about this share of the export are set aside."""

    seed: Annotated[int, Field(ge=0, lt=2**63)] = 0

    shard_words: PositiveInt = 50_000_000
    """This makes files of about 350 MB of English text."""

    @classmethod
    def of(cls, **options: Any) -> Self:
        """Check a user's options. One that is None keeps its default."""
        try:
            return cls.model_validate({name: value for name, value in options.items() if value is not None})
        except ValidationError as errors:
            error = errors.errors()[0]
        if not error["loc"]:
            raise InputError(str(error["ctx"]["error"]))
        raise InputError(f"the option {error['loc'][0]} cannot be {error['input']!r:.60}. {error['msg']}")

    @field_validator("languages", "domains", mode="before")
    @classmethod
    def _allow_one_name(cls, names: object) -> object:
        return [names] if isinstance(names, str) else names

    @model_validator(mode="after")
    def _refuse_contradictions(self) -> Self:
        if sum(amount is not None for amount in (self.words, self.tokens, self.best)) > 1:
            raise ValueError("words, tokens and best each set the size of the export, so give only one of them")
        if self.since and self.until and self.since > self.until:
            raise ValueError(f"no day lies between since ({self.since}) and until ({self.until}); swap them")
        return self

    @property
    def unit(self) -> Literal["words", "tokens"]:
        """Budgets and shares are all measured in this."""
        return "tokens" if self.tokens else "words"

    @property
    def budget(self) -> int | None:
        return self.tokens or self.words
