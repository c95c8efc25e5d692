"""The config's section `input`, which says what the columns of a user's tables mean."""

from lpdata.stages.base import Section


class InputSettings(Section):
    """Each key names a column of JSON Lines or Parquet. A dot reaches into an object, as in `meta.url`."""

    text: str = "text"

    url: str | None = None
    """With null, the address is looked for under its usual names, such as `url`, `uri` and `link`."""

    date: str | None = None
    """This is when the document was fetched. With null, it is looked for under names such as `date` and `ts`."""

    id: str | None = None
    """This becomes `source_id`. With null, it is looked for under names such as `id` and `doc_id`."""

    carry: list[str] = []
    """These further columns go into the corpus, as masked text. Write `meta.lang as source_language` to rename one."""

    @property
    def carried(self) -> dict[str, str]:
        """Each carried column has its name in the corpus as the key, and its name in the input as the value."""
        entries = (entry.partition(" as ") for entry in self.carry)
        return {(alias or source.rpartition(".")[2]).strip(): source.strip() for source, _, alias in entries}
