"""Read the rows of a JSON Lines file."""

from collections.abc import Iterator

from lpdata.models.support.files.json_lines import LINE_END, parse_objects, read_json_lines
from lpdata.pipeline.inputs.readers.file import File
from lpdata.pipeline.inputs.readers.rows import MAX_RECORD_BYTES, Row
from lpdata.pipeline.inputs.readers.tables import Table, no_text_column

_SEARCHED_BYTES = 256 << 10
_DAMAGE = {"bad_json": "is not a JSON object", "not_utf8": "is not UTF-8; save the file as UTF-8"}


def open_jsonl(file: File) -> Iterator[Row] | None:
    table = Table(file.name, file.settings)
    return _rows(file, table) if _is_jsonl(file, table) else None


def _is_jsonl(file: File, table: Table) -> bool:
    """The first lines may be damaged, but a document that merely quotes JSON is no table."""
    if file.opening == b"[" or (file.document_type and file.opening != b"{"):
        return False
    first_end = file.content.search(LINE_END, MAX_RECORD_BYTES)
    head = file.content.peek((first_end.end() if first_end else MAX_RECORD_BYTES) + _SEARCHED_BYTES)
    columns: dict[str, object] = {}
    for text in str(head, "utf-8", "replace").split("\n"):
        for line in parse_objects(text):
            columns |= line.values
            if table.has_text(line.values):
                return True
    if not first_end and len(head) > MAX_RECORD_BYTES:
        return file.opening == b"{"
    if columns and not file.content.gap:
        raise no_text_column(file.name, list(columns), file.settings)
    return False


def _rows(file: File, table: Table) -> Iterator[Row]:
    for line in read_json_lines(file.content, MAX_RECORD_BYTES):
        if line.fault in _DAMAGE:
            file.on_damage(f"line {line.number} {_DAMAGE[line.fault]}")
        row = table.row(line.number, line.values)
        yield row._replace(text=None, unusable=line.fault) if line.fault else row
