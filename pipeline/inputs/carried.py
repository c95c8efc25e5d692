"""The columns that the config names, and those that it carries from the input into the corpus."""

import re
from collections.abc import Collection, Mapping

import pyarrow as pa
import pyarrow.compute as pc

from lpdata.models.support.errors import InputError
from lpdata.pipeline.inputs.readers.rows import RECORD
from lpdata.pipeline.inputs.settings import InputSettings
from lpdata.pipeline.records.batches import with_columns
from lpdata.pipeline.records.schema import DOCUMENT
from lpdata.stages.pii import mask, mask_urls
from lpdata.stages.pii.matching import Kind

_PLAIN_NAME = re.compile(r"[^\W\d]\w*")


def carried_columns(settings: InputSettings) -> dict[str, pa.DataType]:
    """Refuse a name that cannot stand beside the corpus's own. Spark ignores case, so this does too."""
    if len(settings.carried) < len(settings.carry):
        raise InputError("input.carry gives two columns one name. Rename one, as in `meta.year as filing_year`.")
    taken = {*DOCUMENT.names, *RECORD.names, "dump", "similarity", "verdict", "to_task"}
    for name, source in settings.carried.items():
        advice = f"Rename it, as in `{source} as my_column`."
        if not _PLAIN_NAME.fullmatch(name):
            raise InputError(f"input.carry: {name!r} is not made of letters, digits and underscores. {advice}")
        if name.lower() in taken:
            raise InputError(f"input.carry: the corpus already has a column named {name!r}. {advice}")
        taken.add(name.lower())
    return dict.fromkeys(settings.carried, pa.string())


def mask_carried(records: pa.RecordBatch, settings: InputSettings, kinds: Collection[Kind]) -> pa.RecordBatch:
    """A value that is an address loses its secrets, as the record's own address does."""
    masked = {}
    for name in settings.carried:
        values = records[name]
        is_address = pc.match_substring_regex(values, r"(?i)^[a-z][a-z0-9+.-]*://\S*$").fill_null(False)
        masked[name] = mask(pc.replace_with_mask(values, is_address, mask_urls(values.filter(is_address))), kinds)
    return with_columns(records, masked)


def count_named_columns(records: pa.RecordBatch, settings: InputSettings) -> dict[str, int]:
    """Count the values that were found in each column that the settings name."""
    return {label: len(records) - records[column].null_count for label, column in _named_columns(settings).items()}


def check_named_columns(counts: Mapping[str, int], settings: InputSettings) -> None:
    """One file may lack a column, but if no row of the whole input has it, its name is misspelt."""
    for label in _named_columns(settings):
        if counts.get(label) == 0:
            raise InputError(f"No row of the input has a usable value in {label}. Check its name, or leave it out.")


def _named_columns(settings: InputSettings) -> dict[str, str]:
    """Each key describes a column of the input, and its value is the record's column that it fills."""
    named = [("url", settings.url, "url"), ("date", settings.date, "fetched_at"), ("id", settings.id, "source_id")]
    named += [("carry", source, name) for name, source in settings.carried.items()]
    return {f"the column {source!r}, which input.{key} names": column for key, source, column in named if source}
