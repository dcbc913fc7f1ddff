"""Compiled kernels on disk, each named by a hash of all that went into it.

numba's own cache looks only at a kernel's own file, so it runs old code after a change to a function or a
constant in another. It also trusts a damaged file, and fails where it cannot write.
numba offers no public way to replace its cache, so this uses private names, and pyproject.toml bounds its version.
"""

import enum
import pickle
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import llvmlite
import numba
import numpy as np
from llvmlite import binding as llvm
from numba.core import caching, compiler, config, serialize
from numba.core.runtime import _nrt_python
from xxhash import xxh3_128_digest, xxh3_128_hexdigest

from taoci.runtime.files import replacing
from taoci.runtime.scratch import cache_folder

# For these libraries the version is hashed, in place of the code.
_LIBRARIES = {"numba": numba.__version__, "llvmlite": llvmlite.__version__, "numpy": np.__version__}
_SETTINGS = "BOUNDSCHECK", "DEBUGINFO_DEFAULT", "LOOP_VECTORIZE", "OPT", "SLP_VECTORIZE"
_FORMAT = 3  # raise it when what is saved changes
_CHECKSUM = 16
_KEEP_SECONDS = 30 * 24 * 3600  # other builds of a kernel are kept this long, since another install may use them


class KernelCache(caching.NullCache):  # type: ignore[misc]
    """Takes the place of a dispatcher's cache. A file that is missing, damaged or unwritable costs only time."""

    def __init__(self, dispatcher: Any) -> None:
        self._dispatcher = dispatcher
        self._name = f"{dispatcher.py_func.__module__}.{dispatcher.py_func.__name__}"

    def load_overload(self, signature: Any, context: Any) -> Any:
        _declare_memory_functions()
        with suppress(OSError):
            data = self._path(signature, context.codegen()).read_bytes()
            if data[:_CHECKSUM] == xxh3_128_digest(data[_CHECKSUM:]):
                return _rebuilt(context, *pickle.loads(data[_CHECKSUM:]))
        return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        if compiled.library.has_dynamic_globals:  # addresses that hold only in this process
            return
        data = serialize.dumps(_reduced(compiled))
        with suppress(OSError):
            path = self._path(signature, compiled.codegen)
            path.parent.mkdir(0o700, parents=True, exist_ok=True)
            with replacing(path) as partial:
                partial.write_bytes(xxh3_128_digest(data) + data)
            for other in path.parent.glob(f"{self._name}-*.kernel"):
                if other.stat().st_mtime < time.time() - _KEEP_SECONDS:
                    other.unlink()

    def _path(self, signature: Any, codegen: Any) -> Path:
        machine = sys.version, _LIBRARIES, codegen.magic_tuple()
        settings = [getattr(config, name) for name in _SETTINGS]
        facts = [_FORMAT, machine, settings, *_facts((self._dispatcher, signature), set())]
        folder = Path(config.CACHE_DIR or cache_folder(), "kernels")
        return folder / f"{self._name}-{xxh3_128_hexdigest(repr(facts).encode())}.kernel"


def _reduced(compiled: Any) -> tuple[Any, ...]:
    """What numba itself would save, with the slow parts of loading it left out or set apart."""
    (name, kind, (machine_code, bitcode)), *rest, environments = compiled._reduce()
    # numba would parse the bitcode to list these symbols. Otherwise it is needed only to compile a caller.
    module, empty = llvm.parse_bitcode(bitcode), llvm.parse_assembly("").as_bitcode()
    symbols = [value.name for value in (*module.functions, *module.global_variables) if not value.is_declaration]
    # Each function that the kernel calls has an environment, and loading one imports the module that defines the
    # function. Only an environment that holds Python objects is ever read.
    needed = [environment for environment in environments if environment.consts]
    return symbols, bitcode, (name, kind, (machine_code, empty)), *rest, needed


def _rebuilt(context: Any, symbols: list[str], bitcode: bytes, *rest: Any) -> Any:
    context.codegen()._engine._defined_symbols.update(symbols)
    compiled = compiler.CompileResult._rebuild(context, *rest)
    compiled.library._shared_module = None  # so that numba fails, should it ever bypass the next line
    compiled.library._get_module_for_linking = cache(lambda: llvm.parse_bitcode(bitcode))
    return compiled


@cache
def _declare_memory_functions() -> None:
    """Tell LLVM where numba's allocator is, which is all that loaded code lacks.

    numba's own cache gets the whole compiler ready instead, and that is a quarter of a short command's time.
    """
    for name, address in _nrt_python.c_helpers.items():
        llvm.add_symbol(name if name.startswith("_") else f"NRT_{name}", address)


def _facts(value: Any, seen: set[Callable[..., Any]]) -> Iterator[object]:
    """Everything about a value that can affect compiled code. For a function, that includes the globals it uses."""
    parts: Any = ()
    if hasattr(value, "targetoptions"):  # a kernel, or an inlined step
        yield sorted(value.targetoptions.items())
        parts = [value.py_func]
    elif hasattr(value, "_defn"):  # an intrinsic
        parts = [value._defn]
    elif isinstance(value, FunctionType):
        yield value.__module__, value.__qualname__
        if value not in seen and _is_ours(value.__module__):
            seen.add(value)
            cells = [cell.cell_contents for cell in value.__closure__ or ()]
            named = [*_named(vars(sys.modules[value.__module__]), sorted(_names(value.__code__)))]
            parts = value.__code__, value.__defaults__, cells, named
    elif isinstance(value, CodeType):
        yield value.co_code, value.co_names, value.co_varnames, value.co_argcount
        parts = value.co_consts
    elif isinstance(value, np.ndarray):
        yield value.dtype, value.shape, xxh3_128_digest(value.tobytes())
    elif isinstance(value, tuple | list):
        yield len(value)
        parts = type(value), *value
    elif isinstance(value, numba.types.BaseTuple):  # its name leaves out those of its fields
        parts = getattr(value, "instance_class", tuple), *value.types
    elif isinstance(value, type):
        yield value, getattr(value, "_fields", ()), getattr(value, "_field_defaults", ())
        parts = list(value) if isinstance(value, enum.EnumType) else ()
    else:
        yield sorted(value) if isinstance(value, frozenset) else value
    for part in parts:
        yield from _facts(part, seen)


def _names(code: CodeType) -> set[str]:
    return set(code.co_names).union(*(_names(inner) for inner in code.co_consts if isinstance(inner, CodeType)))


def _named(space: dict[str, Any], names: list[str]) -> Iterator[object]:
    """The values of those names, here or as attributes of a module that is named."""
    for name in names:
        if isinstance(value := space.get(name), ModuleType):
            yield name, value.__name__
            if _is_ours(value.__name__):
                yield from _named(vars(value), [other for other in names if other != name])
        elif name in space:
            yield name, value


def _is_ours(module: str) -> bool:
    package = module.partition(".")[0]
    return package not in _LIBRARIES and package not in sys.stdlib_module_names
