"""The columns that a user carries from the input into the corpus."""

import re

import pyarrow as pa

from lpdata.models.support.errors import InputError
from lpdata.pipeline.inputs.settings import InputSettings
from lpdata.pipeline.records.schema import DOCUMENT, RECORD

_PLAIN_NAME = re.compile(r"[^\W\d]\w*")


def carried_columns(settings: InputSettings) -> dict[str, pa.DataType]:
    """Refuse a name that cannot stand beside the corpus's own. Spark ignores case, so this does too."""
    if len(settings.carried) < len(settings.carry):
        raise InputError("input.carry gives two columns one name. Rename one, as in `meta.year as filing_year`.")
    taken = {*DOCUMENT.names, *RECORD.names, "dump", "similarity", "to_task"}
    for name, source in settings.carried.items():
        advice = f"Rename it, as in `{source} as my_column`."
        if not _PLAIN_NAME.fullmatch(name):
            raise InputError(f"input.carry: {name!r} is not made of letters, digits and underscores. {advice}")
        if name.lower() in taken:
            raise InputError(f"input.carry: the corpus already has a column named {name!r}. {advice}")
        taken.add(name.lower())
    return dict.fromkeys(settings.carried, pa.string())
