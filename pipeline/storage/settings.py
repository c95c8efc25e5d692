from typing import Annotated

from pydantic import Field, NonNegativeFloat, PositiveFloat

from lpdata.stages.base import Section


class StorageSettings(Section):
    """Credentials are no setting: they come from the standard AWS sources."""

    endpoint_url: Annotated[str, Field(pattern=r"^https?://[^@?\s]+$")] | None
    timeout_seconds: PositiveFloat
    patience_seconds: NonNegativeFloat
    throttled_patience_seconds: NonNegativeFloat
    requests_per_second: PositiveFloat
    lease_seconds: PositiveFloat
