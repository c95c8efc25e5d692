from typing import Annotated, Any

from pydantic import Field, field_validator

from lpdata.stages.base import Asset, Settings

Share = Annotated[float, Field(ge=0, le=1)]

BUNDLED_MODELS = {"en": "bundled:domain-en", "ko": "bundled:domain-ko"}
EVERY_DOMAIN = "default"
SITE_WEIGHT = 0.3


class DomainSettings(Settings):
    models: dict[str, Asset | None] = dict(BUNDLED_MODELS)
    """Each kept language needs a model. With null, all of a language's documents are filed under `other`."""

    added: dict[str, tuple[Asset, ...]] = {}
    """These domains stand beside those of a language's model, such as {en: [energy-en]}. Each is a folder from
    `lpdata train domain --add`."""

    keep: Annotated[tuple[str, ...], Field(min_length=1)] | None = None
    """Only these domains are written, such as [finance, law, medical]. With null, every domain is, `other` too."""

    min_score: dict[str, Share] = {}
    """A document is filed under `other` if the model is less sure of its domain, such as {law: 0.8}. The key
    `default`, or one number, serves every domain."""

    site_weight: Share = SITE_WEIGHT
    """A site's other pages have at most this share in a page's verdict, so they settle only doubtful cases."""

    early_look: bool = True
    """Where `keep` leaves `other` out, pages that are plainly in no kept domain are dropped before they are parsed,
    or just after."""

    @field_validator("min_score", mode="before")
    @classmethod
    def _from_one_number(cls, value: Any) -> Any:
        return value if isinstance(value, dict) else {EVERY_DOMAIN: value}
