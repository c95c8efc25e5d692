"""A saved model is a folder: `model.json` beside its weights."""

import json
import os
from pathlib import Path
from typing import Any

import xxhash

from lpdata.models.support.errors import InputError

FORMAT_VERSION = 1
BUNDLED_PREFIX = "bundled:"
BUNDLED = Path(__file__).parents[1] / "bundled"


def locate(name: str) -> Path:
    """Find the path that a config value stands for. The value is a local path, or a name like `bundled:quality-en`."""
    return BUNDLED / name.removeprefix(BUNDLED_PREFIX) if name.startswith(BUNDLED_PREFIX) else Path(name)


def checksum(path: Path) -> str:
    """The checksum covers a file's content, or the names and content of a folder's files."""
    digest = xxhash.xxh3_128()
    files = sorted(filter(Path.is_file, path.rglob("*"))) if path.is_dir() else [path]
    for file in files:
        digest.update(os.fsencode(file.relative_to(path)))
        try:
            with file.open("rb") as stream:
                while block := stream.read(1 << 20):
                    digest.update(block)
        except OSError as error:
            raise InputError(f"cannot read {file}: {error.strerror}") from None
    return digest.hexdigest()


def write_description(folder: Path, kind: str, **fields: Any) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    description = {"format_version": FORMAT_VERSION, "kind": kind, **fields}
    (folder / "model.json").write_text(json.dumps(description, indent=1, ensure_ascii=False) + "\n", "utf-8")


def read_description(folder: Path, kind: str) -> dict[str, Any]:
    try:
        description = json.loads((folder / "model.json").read_bytes())
    except (OSError, ValueError) as error:
        raise InputError(f"{folder} is not a folder written by `lpdata train {kind}`: {error}") from error
    if not isinstance(description, dict) or not {"kind", "format_version"} <= description.keys():
        raise InputError(f"{folder} is not a folder written by `lpdata train {kind}`: its model.json is another tool's")
    if description["kind"] != kind:
        raise InputError(
            f"{folder} holds a model of kind {description['kind']}, not {kind}; name one from `lpdata train {kind}`"
        )
    if description["format_version"] > FORMAT_VERSION:
        raise InputError(f"{folder} was written by a newer lpdata; upgrade to read it")
    return description
