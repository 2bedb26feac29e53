"""The decorators that make numba code, calls between kernels, and a cache that notices an edit in any imported file."""

import atexit
import hashlib
import os
import pickle
import re
import shutil
import tempfile
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial, wraps
from importlib import import_module
from pathlib import Path
from typing import Any, TypeVar, cast, get_args, get_type_hints

import numba
from numba import types
from numba.core import caching, cgutils, serialize
from numba.extending import as_numba_type, lower_builtin, register_jitable, type_callable

from . import paths
from .compiler import HelperCompiler, InliningCompiler, KernelCompiler

Function = TypeVar("Function", bound=Callable[..., Any])

KERNELS: list[Any] = []  # every kernel imported so far, so that a test can see whether one compiled during play
HANDED_DOWN = "ELBOW_ROOM_KERNELS"  # the variable that names the cache to a process that compiles for its parent

_ENTRIES: dict[Callable[..., Any], Any] = {}
_RELATIVE_IMPORT = re.compile(r"^from (\.+)([\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)
_INSTALLS_KEPT = 8
_OPTIONS = {"error_model": "numpy", "no_cfunc_wrapper": True}


def kernel_with(**options: Any) -> Callable[[Function], Function]:
    """`kernel`, with more of numba's options. Nothing that feeds the simulation may ask for fastmath.

    A kernel that makes arrays needs `_nrt=True`. The others count no references, so they compile and run faster.
    """
    options = {"_nrt": False, "pipeline_class": KernelCompiler} | options

    def compile_lazily(function: Function) -> Function:
        compiled = numba.njit(**_OPTIONS | options)(function)
        compiled._cache = _Cache(function)
        KERNELS.append(compiled)
        return cast(Function, compiled)

    return compile_lazily


def helper_with(**options: Any) -> Callable[[Function], Function]:
    """`helper`, with more of numba's options."""
    options = {"pipeline_class": HelperCompiler, "no_cpython_wrapper": False} | options
    return cast(Callable[[Function], Function], register_jitable(**_OPTIONS | options))


def kernel(function: Function) -> Function:
    """An entry point from Python into compiled code: compiled at its first call, then cached on disk."""
    return kernel_with()(function)


def helper(function: Function) -> Function:
    """Compiled into each kernel that calls it, and plain Python, with the same bits, for any other caller."""
    return helper_with()(function)


def inlined(function: Function) -> Function:
    """A helper for inner loops, where a call costs more than the arithmetic."""
    return helper_with(pipeline_class=InliningCompiler)(function)


def inner_kernel(function: Function) -> Function:
    """A kernel that is only called `by_address`, and so needs no entry from Python."""
    return kernel_with(no_cpython_wrapper=True)(function)


def specialised(function: Function, *arguments: Any) -> Function:
    """A kernel's entry for arguments of the types of these, compiled but not run. It checks no types, now or later.

    Finding the types of a tuple of arrays takes longer than a small kernel does, so a call in every tick uses this.
    Every caller must give the kernel the same types.
    """
    if function not in _ENTRIES:
        _ENTRIES[function] = cast(Any, function).compile(tuple(map(numba.typeof, arguments)))
    return cast(Function, _ENTRIES[function])


@cache
def by_address(callee: Function) -> Function:
    """A kernel as other compiled code should call it: through a pointer, which is looked up at the first call.

    numba would otherwise link the callee's code into the caller and optimise it all again. This way the two compile
    apart, in either order. The callee needs a return annotation, and takes its arguments by position.
    """
    function = cast(Any, callee).py_func
    result = _numba_type(get_type_hints(function)["return"])

    @wraps(function)
    def call(*arguments: Any) -> Any:
        return callee(*arguments)

    type_callable(call)(lambda context: wraps(function)(lambda *given: result(*map(types.unliteral, given))))

    @lower_builtin(call, types.VarArg(types.Any))
    def lower(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        pointer = context.call_conv.get_function_type(result, signature.args).as_pointer()
        cell = cgutils.add_global_variable(builder.module, pointer, builder.module.get_unique_name("callee"))
        cell.linkage, cell.initializer = "internal", pointer(None)
        with cgutils.if_unlikely(builder, cgutils.is_null(builder, builder.load(cell))):
            look_up = partial(_address, function.__module__, function.__name__, signature)
            builder.store(builder.bitcast(_call_python(context, builder, look_up), pointer), cell)
        status, value = context.call_conv.call_function(builder, builder.load(cell), result, signature.args, arguments)
        with cgutils.if_unlikely(builder, status.is_error):
            context.call_conv.return_status_propagate(builder, status)
        return value

    return cast(Function, call)


def _numba_type(hint: Any) -> Any:
    """Of a number or a tuple. The oldest numba that the game runs on cannot read `tuple[...]` itself."""
    parts = get_args(hint)
    return types.BaseTuple.from_types([_numba_type(part) for part in parts]) if parts else as_numba_type(hint)


def _address(module: str, name: str, signature: Any) -> int:
    """Of a kernel's machine code, which is compiled or read from the cache if need be."""
    callee = getattr(import_module(module), name)
    callee.compile(signature.args)
    compiled = callee.overloads[signature.args]
    if types.unliteral(compiled.signature.return_type) != signature.return_type:
        raise TypeError(f"{name} returns {compiled.signature.return_type}, which is not what its annotation says")
    return int(compiled.library.get_pointer_to_function(compiled.fndesc.llvm_func_name))


def _call_python(context: Any, builder: Any, function: Callable[[], int]) -> Any:
    """Emit code that calls a Python function for an address, and passes on any exception."""
    python = context.get_python_api(builder)
    lock = python.gil_ensure()
    address = python.call(python.unserialize(python.serialize_object(function)))
    with cgutils.if_unlikely(builder, cgutils.is_null(builder, address)):
        python.gil_release(lock)
        context.call_conv.return_exc(builder)
    pointer = python.long_as_voidptr(address)
    python.gil_release(lock)
    return pointer


class _Locator:
    """Where a kernel is cached, in the form that numba's CACHE_LOCATOR_CLASSES setting asks for."""

    def __init__(self, function: Callable[..., Any], source: str) -> None:
        self._folder, self._line = _cache_folder(Path(source)), function.__code__.co_firstlineno

    @classmethod
    def from_function(cls, function: Callable[..., Any], source: str) -> "_Locator":
        return cls(function, source)

    def ensure_cache_path(self) -> None:
        self._folder.mkdir(parents=True, exist_ok=True)

    def get_cache_path(self) -> str:
        return str(self._folder)

    def get_source_stamp(self) -> str:
        return self._folder.name

    def get_disambiguator(self) -> str:
        return str(self._line)


class _Checksummed(caching.CompileResultCacheImpl):
    """Damaged machine code would crash the process, at every start."""

    def reduce(self, compiled: Any) -> tuple[int, bytes]:
        content = serialize.dumps(super().reduce(compiled))
        return zlib.crc32(content), content

    def rebuild(self, context: Any, stored: tuple[int, bytes]) -> Any:
        checksum, content = stored
        if zlib.crc32(content) != checksum:
            raise ValueError("the compiled code is damaged")
        return super().rebuild(context, pickle.loads(content))


class _Cache(caching.FunctionCache):
    """numba's cache, in the game's own folder. A damaged file or a full disk costs only the time to compile."""

    _impl_class = _Checksummed

    def __init__(self, function: Callable[..., Any]) -> None:
        # numba reads the setting only now. Putting it back leaves the host program's own kernels alone.
        before, numba.config.CACHE_LOCATOR_CLASSES = numba.config.CACHE_LOCATOR_CLASSES, f"{__name__}._Locator"
        try:
            super().__init__(function)
        finally:
            numba.config.CACHE_LOCATOR_CLASSES = before

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            return super().load_overload(signature, context)
        except Exception:
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with suppress(Exception):
            super().save_overload(signature, compiled)


_content = cache(Path.read_bytes)


@cache
def _imports(source: Path) -> list[Path]:
    """The engine's files that `source` imports at its top level."""
    found = []
    for dots, module, names in _RELATIVE_IMPORT.findall(_content(source).decode()):
        target = source.parents[len(dots) - 1].joinpath(*module.split("."))
        modules = [target / f"{name}.py" for name in re.findall(r"\w+", names)]
        # A name that is no module comes from a package's __init__, which may have found it in any of its files.
        found += (
            modules if all(map(Path.is_file, modules)) else [target.with_suffix(".py"), *sorted(target.glob("*.py"))]
        )
    return [path for path in found if path.is_file()]


@cache
def _cache_folder(source: Path) -> Path:
    """A folder named by `source` and all that it imports: numba itself misses a changed callee in another file."""
    sources = newest = {source.resolve()}
    while newest := {path for known in newest for path in _imports(known)} - sources:
        sources = sources | newest
    content = b"".join(map(_content, sorted(sources, key=str)))
    module = f"{source.parent.name}.{source.stem}"
    folder = install_folder() / f"{module}-{_digest(content)}"
    if not os.environ.get(HANDED_DOWN):  # only the folder's owner tidies it
        for stale in set(folder.parent.glob(f"{module}-*")) - {folder}:
            shutil.rmtree(stale, ignore_errors=True)
    return folder


@cache
def install_folder() -> Path:
    """This copy of the game's own cache, or a temporary one where nothing can be written."""
    if handed_down := os.environ.get(HANDED_DOWN):
        return Path(handed_down)
    build = f"{__name__} {paths.ENGINE} {numba.__version__} {numba.config.BOUNDSCHECK}"
    folder = paths.cache() / "kernels" / _digest(build.encode(errors="replace"))
    try:
        folder.mkdir(parents=True, exist_ok=True)
        (mark := folder / f"mark-{os.getpid()}").touch()  # proves it writable, and marks it as recently used
        mark.unlink(missing_ok=True)
    except OSError:
        folder = Path(tempfile.mkdtemp(prefix="elbow-room-"))
        atexit.register(shutil.rmtree, folder, ignore_errors=True)
        return folder
    with suppress(OSError):  # another copy of the game may be tidying too
        for unused in sorted(folder.parent.iterdir(), key=lambda path: -path.stat().st_mtime)[_INSTALLS_KEPT:]:
            shutil.rmtree(unused, ignore_errors=True)
    return folder


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:12]
