"""A checksum of a stage's code, so that results made by other code never count as up to date."""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import lpdata
from lpdata.models.support.folder import checksum
from lpdata.pipeline.config.assets import fingerprint

_PACKAGE = Path(lpdata.__file__).parent
_IMPORT = re.compile(r"^ *from lpdata\.([\w.]+) import (\([^)]*\)|.*)", re.MULTILINE)


@cache
def module_checksum(module: str) -> str:
    """The checksum covers one of lpdata's modules and all the others that it imports, however indirectly."""
    found: set[Path] = set()
    waiting = set(_files_of(module.removeprefix("lpdata.")))
    while waiting:
        file = waiting.pop()
        found.add(file)
        waiting |= _imported_by(file) - found
    return fingerprint(sorted(map(_file_checksum, found)))


@cache
def _imported_by(file: Path) -> set[Path]:
    files: set[Path] = set()
    for module, names in _IMPORT.findall(file.read_text("utf-8")):
        files.update(_files_of(module))
        for name in re.findall(r"\b[a-z_]+\b", names):
            files.update(_files_of(f"{module}.{name}"))
    return files


def _files_of(module: str) -> Iterator[Path]:
    path = _PACKAGE.joinpath(*module.split("."))
    return filter(Path.is_file, (path.with_suffix(".py"), path / "__init__.py"))


_file_checksum = cache(checksum)
