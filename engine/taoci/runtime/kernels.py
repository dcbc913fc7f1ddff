"""The decorators that compile a function with numba. Importing this loads numba, which quick commands must avoid."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from llvmlite import ir
from numba.core import event
from numba.extending import intrinsic

from taoci.errors import TaociError
from taoci.runtime import hashing
from taoci.runtime.kernel_cache import KernelCache
from taoci.runtime.work import Work

Function = TypeVar("Function", bound=Callable[..., Any])

if numba.config.DISABLE_JIT:  # kernels rely on machine integers and on intrinsics, so plain Python cannot run them
    raise TaociError("taoci cannot count or rank text while NUMBA_DISABLE_JIT is set. Unset it, and start again.")


def kernel(function: Function, **options: Any) -> Function:
    """Compile on first use, keep the result on disk, and run without the GIL."""
    dispatcher = numba.njit(nogil=True, error_model="numpy", no_cfunc_wrapper=True, **options)(function)
    dispatcher._cache = KernelCache(dispatcher)
    # Or the first call would search every installed package for numba extensions, which no kernel uses.
    dispatcher._compilation_chain_init_hook = lambda: None
    return cast(Function, dispatcher)


def tight_kernel(function: Function) -> Function:
    """A kernel that allocates no array, and so can do without reference counts.

    Numba otherwise counts a reference, atomically, each time an inlined step with a loop or a branch takes an array.
    """
    return kernel(function, _nrt=False)


def inlined(function: Function) -> Function:
    """A small step of a kernel, pasted into its callers: a real call would update the reference count of each array."""
    return cast(Function, numba.njit(inline="always", error_model="numpy")(function))


extend_hash = inlined(hashing.extend_hash)


def _prefetch(_context: Any, array: Any, index: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
        address = builder.bitcast(builder.gep(data, [arguments[1]]), ir.IntType(8).as_pointer())
        int32 = ir.IntType(32)
        shape = ir.FunctionType(ir.VoidType(), [address.type, int32, int32, int32])
        function = builder.module.declare_intrinsic("llvm.prefetch", [address.type], shape)
        builder.call(function, [address, int32(0), int32(3), int32(1)])

    return numba.void(array, numba.intp), emit


# In a kernel, `prefetch(array, i)` starts loading array[i] into the cache. Any `i` is safe.
prefetch: Callable[[Any, Any], None] = intrinsic(_prefetch)


def _leading_zeros(_context: Any, _value: Any) -> Any:
    def emit(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return builder.ctlz(arguments[0], ir.IntType(1)(0))

    return numba.int64(numba.uint64), emit


# In a kernel, the number of zero bits above the highest one of a uint64.
leading_zeros: Callable[[Any], int] = intrinsic(_leading_zeros)


def _add_four(_context: Any, sums: Any, at: Any, table: Any, offset: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        def vector_at(array: int, bits: int) -> Any:
            data = context.make_array(signature.args[array])(context, builder, arguments[array]).data
            shape = ir.VectorType(ir.IntType(bits), 4)
            return builder.bitcast(builder.gep(data, [arguments[array + 1]]), shape.as_pointer()), shape

        (target, wide), (source, _) = vector_at(0, 32), vector_at(2, 8)
        widened = builder.sext(builder.load(source, align=1), wide)
        builder.store(builder.add(builder.load(target, align=4), widened), target, align=4)

    return numba.void(sums, numba.intp, table, numba.intp), emit


# In a kernel, `add_four(sums, i, table, j)` adds four int8 from table.flat[j] on to four int32 from sums.flat[i] on.
# It is one vector instruction, which numba does not find by itself.
add_four: Callable[[Any, Any, Any, Any], None] = intrinsic(_add_four)


class _CompileNotice(event.Listener):  # type: ignore[misc]
    """Says once why a first run is slow."""

    said = False

    def on_start(self, compiling: Any) -> None:
        heard = [work for work in Work.running if work.listener]
        if not self.said and heard and compiling.data["dispatcher"].__module__.startswith("taoci."):
            self.said = True
            heard[-1].notice("Compiling for this machine. This takes some seconds, and happens once.")

    def on_end(self, _compiled: Any) -> None:
        """Nothing more to say."""


event.register("numba:compile", _CompileNotice())
