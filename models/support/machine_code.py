"""Compiled kernels on disk, in place of Numba's `cache=True`, which falls short in four ways.

It keeps a kernel whose helper or constant has changed in another file. It ignores code that was compiled into
a package that is now read-only, and fails without a folder to write to. Its index files are not safe from
workers that compile at the same time. And it sets up the whole compiler, SciPy included, just to load a file.

This builds on parts of Numba that are not public, so pyproject.toml bounds Numba's version. Start-up needs it: with
Numba 0.68, a process's first call of a stored kernel took 0.06 s of CPU time this way, and 0.40 s with `cache=True`.
Every command and every Spark worker would pay the difference, on top of 0.9 s of imports.
"""

import os
import pickle
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache, cached_property
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any, cast

import numba
import numpy as np
import xxhash
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.runtime.nrt import rtsys
from numba.core.serialize import dumps
from numba.extending import is_jitted


class MachineCode(NullCache):
    """Each signature of a kernel has a file, which is named after everything that went into it."""

    def __init__(self, dispatcher: Any) -> None:
        self._dispatcher = dispatcher
        self._function = dispatcher.py_func

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        name = self._file_name(sig, target_context.codegen())
        for folder in self._folders():
            try:
                parts = pickle.loads((folder / name).read_bytes())
            except (OSError, EOFError, pickle.UnpicklingError):  # absent, or cut short by a power failure
                continue
            rtsys.initialize(target_context)
            return CompileResult._rebuild(target_context, *parts)
        return None

    def save_overload(self, sig: Any, cres: Any) -> None:
        if cres.library.has_dynamic_globals:  # it holds addresses that are valid in this process alone
            return
        name = self._file_name(sig, cres.codegen)
        content = dumps(cres._reduce())
        for folder in self._folders():
            with suppress(OSError):
                folder.mkdir(parents=True, exist_ok=True)
                with tempfile.TemporaryDirectory(dir=folder) as scratch:
                    Path(scratch, name).write_bytes(content)
                    Path(scratch, name).replace(folder / name)
                return

    def _folders(self) -> Iterator[Path]:
        if chosen := os.environ.get("NUMBA_CACHE_DIR"):
            yield Path(chosen)
            return
        yield Path(self._function.__code__.co_filename).parent / "__pycache__"
        with suppress(RuntimeError):  # a container's user may have no home
            yield Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "lpdata", "kernels")

    def _file_name(self, signature: Any, codegen: Any) -> str:
        platform = sys.implementation.cache_tag, numba.__version__, np.__version__, codegen.magic_tuple()
        switches = numba.config.BOUNDSCHECK, int(numba.config.OPT)  # type: ignore[attr-defined]
        digest = xxhash.xxh3_128_hexdigest(repr((self._code_digest, signature, platform, switches)).encode())
        return f"{self._function.__module__}.{self._function.__name__}-{digest}.nbc"

    @cached_property
    def _code_digest(self) -> str:
        return xxhash.xxh3_128_hexdigest(repr(list(_ingredients(self._dispatcher, set()))).encode())


def _ingredients(value: Any, seen: set[FunctionType]) -> Iterator[object]:
    """Yield a kernel's code and options, and those of the helpers, classes and constants that are compiled into it."""
    if is_jitted(value) and value.py_func not in seen:
        function = cast(FunctionType, value.py_func)
        seen.add(function)
        codes = list(_nested(function.__code__))
        yield sorted(value.targetoptions.items())
        yield [(code.co_code, code.co_names, code.co_varnames, _literals(code)) for code in codes]
        for used in _used_by(function, sorted({name for code in codes for name in code.co_names})):
            yield from _ingredients(used, seen)
    elif isinstance(value, FunctionType | type):  # what Numba makes of it is written in its module
        yield _module_digest(value.__module__)
    elif isinstance(value, np.ndarray):
        yield value.dtype, value.shape, xxhash.xxh3_128_digest(value.tobytes())
    elif isinstance(value, tuple):
        yield type(value), [list(_ingredients(item, seen)) for item in value]
    elif isinstance(value, np.dtype | np.generic | int | float | str | bytes):
        yield value


def _used_by(function: FunctionType, names: Sequence[str]) -> list[Any]:
    values = [function.__globals__[name] for name in names if name in function.__globals__]
    values += [cell.cell_contents for cell in function.__closure__ or ()]
    modules = [vars(value) for value in values if isinstance(value, ModuleType) and value not in (np, numba)]
    values += [module[name] for module in modules for name in names if name in module]
    return [*values, *(function.__defaults__ or ()), *function.__annotations__.values()]


def _nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _nested(constant)


def _literals(code: CodeType) -> list[object]:
    return [constant for constant in code.co_consts if not isinstance(constant, CodeType)]


@cache
def _module_digest(name: str) -> bytes:
    file = getattr(sys.modules[name], "__file__", None)
    return xxhash.xxh3_128_digest(Path(file).read_bytes()) if file else b""
