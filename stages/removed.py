"""Keep out the addresses and sites that were taken out of the corpus."""

from functools import cached_property

import pyarrow as pa

from stages.base import Check, Outcome, Settings, Stage
from stages.url import AddressList


class RemovedSettings(Settings):
    entries: list[str]


class Removed(Stage[RemovedSettings]):
    name = "optout"
    rule = "removed"

    def apply(self, documents: pa.RecordBatch) -> Outcome:
        return Outcome([Check(self.rule, self._addresses.matches(documents["url"]))])

    @cached_property
    def _addresses(self) -> AddressList:
        return AddressList.of(self.settings.entries)
