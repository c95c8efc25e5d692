"""Fetch the models and lists that the config names to the driver's disk."""

import os
import shutil
import tempfile
import time
from collections.abc import Mapping
from functools import cache
from pathlib import Path

import orjson
import xxhash

from lpdata.models.support.errors import InputError, missing_extra
from lpdata.models.support.folder import BUNDLED_PREFIX, locate
from lpdata.pipeline.storage import Storage, absolute, is_http, is_local, redact

HUB_PREFIX = "hf://"
_HUB_FILES = ("model.bin", "tokenizer.json")  # what a repository's id alone stands for


def cache_folder() -> Path:
    """YARN gives a driver no home that it can write to, so the temporary folder stands in."""
    try:
        folder = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "lpdata")
        folder.mkdir(parents=True, exist_ok=True)
    except (OSError, RuntimeError):  # the second, for a user without a home
        return Path(_temporary_cache().name)
    return folder if os.access(folder, os.W_OK) else Path(_temporary_cache().name)


def cached_log() -> Path:
    """Name a file for Spark's log, for when the output folder is remote or will not last."""
    return cache_folder() / f"spark-{time.strftime('%Y%m%d-%H%M%S')}-{os.getpid()}.log"


@cache
def _temporary_cache() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory(prefix="lpdata-")


def fetch(name: str, storage: Storage) -> str:
    """Return a name that `locate` turns into an existing local path."""
    if name.startswith(HUB_PREFIX):
        return _from_hub(name)
    address = name if name.startswith(BUNDLED_PREFIX) else absolute(name)
    if not is_local(address):
        return str(_download(address, storage))
    if not locate(address).exists():
        hint = f" (a Hugging Face id is written {HUB_PREFIX}{name})" if name.count("/") == 1 else ""
        raise InputError(f"{address} does not exist{hint}")
    return address


def public_name(name: str) -> str:
    """Spell the name as a manifest shows it: without secrets, and meaning the same from any working folder."""
    return name if name.startswith((BUNDLED_PREFIX, HUB_PREFIX)) else redact(absolute(name))


def fingerprint(*values: object) -> str:
    return xxhash.xxh3_64_hexdigest(orjson.dumps(values, default=list, option=orjson.OPT_SORT_KEYS))


def _download(address: str, storage: Storage) -> Path:
    """A web address is fetched once. S3 is fetched again when it has changed."""
    name = redact(address).rpartition("/")[2]
    if is_http(address):
        return _cached(fingerprint(address), {name: address}, storage) / name
    entries = [file] if (file := storage.stat(address)) else list(storage.list(address))
    if not entries:
        raise InputError(f"{address} does not exist")
    files = {name + entry.address.removeprefix(address): entry.address for entry in entries}
    return _cached(fingerprint(entries), files, storage) / name


def _cached(key: str, files: Mapping[str, str], storage: Storage) -> Path:
    folder = cache_folder() / key
    if folder.exists():
        return folder
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        unfinished = Path(scratch, key)
        for name, address in files.items():
            if ".." in Path(name).parts:
                raise InputError(f"{redact(address)} leads out of its folder")
            (unfinished / name).parent.mkdir(parents=True, exist_ok=True)
            try:
                with storage.open(address) as source, (unfinished / name).open("wb") as target:
                    shutil.copyfileobj(source, target)
            except FileNotFoundError:
                raise InputError(f"{redact(address)} does not exist") from None
        try:
            unfinished.rename(folder)
        except OSError:
            if not folder.exists():  # or another run has fetched it meanwhile
                raise
    return folder


def _from_hub(name: str) -> str:
    try:
        from huggingface_hub import hf_hub_download
    except ImportError:
        raise missing_extra("hub", name) from None
    parts = name.removeprefix(HUB_PREFIX).split("/")
    repository = "/".join(parts[:2])
    file = "/".join(parts[2:])
    for candidate in [file] if file else _HUB_FILES:
        try:
            return hf_hub_download(repository, candidate)
        except (OSError, ValueError) as error:
            cause = str(error).strip().splitlines()[0]
    raise InputError(f"cannot fetch {name} from Hugging Face: {cause}")
