"""An input file, as the reader of each format is offered it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import BinaryIO

from lpdata.models.support.errors import InputError
from lpdata.models.support.files.cursor import Cursor
from lpdata.pipeline.inputs.readers import media
from lpdata.pipeline.inputs.settings import InputSettings

_DOCUMENT_TYPES = {
    ".pdf": media.PDF,
    ".html": media.HTML,
    ".htm": media.HTML,
    ".xhtml": media.HTML,
    ".txt": media.PLAIN_TEXT,
    ".md": media.MARKDOWN,
    ".markdown": media.MARKDOWN,
}


class EmptyFileError(InputError):
    """The file holds nothing, which is wrong unless it is one part among others."""

    def __init__(self, name: str) -> None:
        super().__init__(f"{name} is empty. Fetch it again, or leave it out.")


@dataclass(frozen=True)
class File:
    name: str
    relative_name: str  # inside the folder that the user named
    stream: BinaryIO  # as it is stored, for a format that seeks
    content: Cursor  # decompressed
    head: bytes  # the start of the content
    is_compressed: bool
    settings: InputSettings
    on_damage: Callable[[str], None]

    @property
    def opening(self) -> bytes:
        """This is the first byte that is neither a byte order mark nor white space."""
        return self.head.removeprefix(b"\xef\xbb\xbf").lstrip()[:1]

    @property
    def document_type(self) -> str | None:
        """This is the file's media type if it seems to be one document, by its first bytes or by its name."""
        return media.PDF if media.is_pdf(self.head) else type_by_name(self.name)


def type_by_name(name: str) -> str | None:
    """Return the media type of a file whose name says that it is one document."""
    plain = name.lower().removesuffix(".gz").removesuffix(".zst")
    return _DOCUMENT_TYPES.get(plain[plain.rfind(".") :])
