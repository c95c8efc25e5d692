"""Lists that `Stage.prepare` compiles once, into files named after what went into them."""

import os
import tempfile
from collections.abc import Callable, Iterable
from pathlib import Path

import xxhash

from lpdata.models.support.errors import InputError
from lpdata.models.support.folder import checksum


def compile_once(cache: Path, recipe: str, sources: Iterable[Path], write: Callable[[Path], None]) -> str:
    """Return the file that `write` makes. Its content must depend only on `recipe` and on the sources."""
    digest = xxhash.xxh3_128(recipe.encode())
    for source in sources:
        if not source.exists():
            raise InputError(f"{source} does not exist: correct its path in the config")
        digest.update(os.fsencode(f"{source.name} {checksum(source)} "))
    target = cache / f"{digest.hexdigest()}.npy"
    if not target.exists():
        cache.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=cache) as folder:
            write(Path(folder, target.name))
            Path(folder, target.name).replace(target)
    return str(target)
