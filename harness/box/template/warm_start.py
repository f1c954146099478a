"""A template's work among Python's own objects. interpreter.cpp calls it, and no frame of it lies beneath a program.

It is in no module, and leaves in sys.modules only what it is asked to load.
"""

# Annotations are quoted because the __future__ module would be one more import.
# ruff: noqa: UP037

import _frozen_importlib_external  # type: ignore[import]
import _thread
import _weakref
import builtins
import posix
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import CodeType
    from typing import Any

OLDEST_PYTHON = (3, 10)
NEWEST_PYTHON = (3, 13)
CALL_DRIVER = "usbox_call"

# A program may replace any of the real ones.
globals()["__builtins__"] = dict(vars(builtins))


def import_unseen(name: str) -> "Any":
    was_loaded = name in sys.modules
    module = __import__(name)
    if not was_loaded:
        del sys.modules[name]
    return module


atexit = import_unseen("atexit")
gc = import_unseen("gc")
collect_new_objects = gc.get_objects
unfreeze = gc.unfreeze
get_tracer = sys.gettrace
get_profiler = sys.getprofile
integer_type = int
run_exit_functions = atexit._run_exitfuncs
io = sys.modules["_io"]
file_types = (io.FileIO, io.BufferedReader, io.BufferedWriter, io.TextIOWrapper)
warning_filters = import_unseen("_warnings").filters
usual_hook = vars(sys)["__excepthook__"]
# While one of these gives something, only Python's own finalisation will do.
signs_of_company = (get_tracer, get_profiler, _thread._count)
# The standard library's callbacks for weak references, by module and name. Each only tidies a table.
TIDYING_CALLBACKS = (
    (None, "_destroy"),
    (None, "_localdummy_destroyed"),
    ("_weakrefset", "_remove"),
    ("logging", "_removeHandlerRef"),
    ("weakref", "remove"),
)

main_globals = vars(sys.modules["__main__"])
streams = (sys.stdout, sys.stderr)
working_folder = posix.getcwd()
user_site = getattr(sys.modules.get("site"), "USER_SITE", None)
# Every top-level name that was looked for on the way to the preloaded modules, found or not.
sought_names: "set[str]" = set()
# Of the script that the template has begun, if any, by its path and text.
rest_of_script: "dict[tuple[str, bytes], CodeType]" = {}
# Made after the fork. It is among the collector's objects unless the program has frozen them.
witness: "list[object]" = []
collected_in_template = 0
exit_functions_in_template = 0
filters_in_template: "list[object]" = []


def note_sought_name(name: str, *_place: object) -> None:
    sought_names.add(name.partition(".")[0])


def load_call_driver(text: bytes) -> None:
    """Runs all of it but the last statement, which makes the call. The others only define."""
    syntax = __import__("_ast")
    path = f"{working_folder}/{CALL_DRIVER}.py"
    *definitions, last = compile(text, path, "exec", syntax.PyCF_ONLY_AST).body
    exec(compile(syntax.Module(definitions, []), path, "exec"), main_globals)  # noqa: S102
    rest_of_script[path, text] = compile(syntax.Module([last], []), path, "exec")


def load(name: str, call_driver: bytes) -> None:
    if name == CALL_DRIVER:
        load_call_driver(call_driver)
        return
    __import__(name)
    if name == "pytest":
        for plugin in sys.modules["_pytest.config"].default_plugins:
            __import__(f"_pytest.{plugin}")
        # Every session imports it too.
        __import__("pdb")


def hashes_none_as_when_cold() -> bool:
    """Before 3.12, None is hashed by its address, and the template's library moves those of other libraries."""
    with open("/proc/self/maps", "rb") as mappings:
        return sys.version_info >= (3, 12) or b"/libpython3" not in mappings.read()


def count_collected() -> int:
    return sum(generation["collected"] for generation in gc.get_stats())


def preload(names: "list[str]", call_driver: bytes) -> None:
    """Makes the template. Raises if this interpreter will not do."""
    global collected_in_template, exit_functions_in_template
    is_known = OLDEST_PYTHON <= sys.version_info[:2] <= NEWEST_PYTHON
    if not is_known or not hashes_none_as_when_cold():
        raise NotImplementedError(sys.version)
    listener: "Any" = type(sys)("listener")
    listener.find_spec = note_sought_name
    sys.meta_path.insert(0, listener)
    for name in names:
        load(name, call_driver)
    sys.meta_path.remove(listener)
    for stream in streams:
        stream.flush()
    # The first compilation sets up the types of the syntax tree.
    compile("", "", "exec")
    gc.collect()
    gc.freeze()
    collected_in_template = count_collected()
    exit_functions_in_template = atexit._ncallbacks()
    filters_in_template.extend(warning_filters)


def exists(path: str) -> bool:
    return posix.access(path, posix.F_OK)


def would_start_otherwise(first_folder: "str | None") -> bool:
    """Whether a fresh interpreter would have loaded one of the run's files, where the template did not."""
    if user_site is not None and exists(user_site):
        return True
    if first_folder is None or not sought_names:
        return False
    return any(
        name.partition(".")[0] in sought_names for name in posix.listdir(first_folder)
    )


def renew_preloaded_modules() -> None:
    """For what they do not renew by themselves after a fork."""
    if "numpy.random" in sys.modules:
        sys.modules["numpy.random"].seed()
    if "threading" in sys.modules:
        sys.modules["threading"].main_thread()._native_id = posix.getpid()


def set_variable(name: str, value: str) -> None:
    """os.environ is a view of posix.environ."""
    encoding = sys.getfilesystemencoding()
    posix.environ[name.encode(encoding, "surrogateescape")] = value.encode(
        encoding, "surrogateescape"
    )
    posix.putenv(name, value)


def begin(
    command: "list[str]", arguments: "list[str]", variables: "list[str]", folder: str
) -> bool:
    """Takes on a run's command. `folder` is to be searched first for modules. False if it must start cold."""
    global witness
    is_isolated = sys.flags.isolated or getattr(sys.flags, "safe_path", False)
    if would_start_otherwise(None if is_isolated else folder):
        return False
    if not is_isolated:
        sys.path.insert(0, folder)
    sys.argv = arguments
    sys.orig_argv = command
    for variable in variables:
        name, _, value = variable.partition("=")
        set_variable(name, value)
    renew_preloaded_modules()
    witness = []
    return True


def begin_script(path: str, text: bytes) -> "CodeType | None":
    """Gives __main__ what a script finds in it. Returns what is left to run, if the template has begun it."""
    sys.path_importer_cache[path] = None
    main_globals["__loader__"] = _frozen_importlib_external.SourceFileLoader(
        "__main__", path
    )
    main_globals["__file__"] = path
    main_globals["__cached__"] = None
    return rest_of_script[path, text] if rest_of_script else None


def compile_command(text: str) -> "CodeType":
    code: "CodeType" = compile(text + "\n", "<string>", "exec")
    return code


def module_runner() -> "Any":
    return sys.modules["runpy"]._run_module_as_main


def is_the_programs(code: "Any") -> bool:
    """For a code object, or None."""
    return code is not None and code.co_filename.startswith(working_folder + "/")


def is_the_programs_function(function: object) -> bool:
    return is_the_programs(getattr(function, "__code__", None))


def has_own_finaliser(kind: type) -> bool:
    return is_the_programs_function(getattr(kind, "__del__", None))


def whose_freeing_shows(item: "Any") -> object:
    """The object, if any, on whose freeing `item` writes a file or runs the program's code."""
    if issubclass(type(item), _weakref.ref):
        return item() if is_the_programs_function(item.__callback__) else None
    if type(item) is io.FileIO:
        return item if not item.closed and item.writable() else None
    if type(item).__name__ == "generator":
        is_unfinished = item.gi_frame is not None
        return item if is_unfinished and is_the_programs(item.gi_code) else None
    return item if has_own_finaliser(type(item)) else None


def is_metaclass(kind: type) -> bool:
    return issubclass(kind, type)


def may_act_when_freed(kind: type) -> bool:
    return hasattr(kind, "__del__") or issubclass(kind, _weakref.ref)


def of_kinds(objects: "list[Any]", is_wanted: "Callable[[type], bool]") -> "list[Any]":
    kinds = set(filter(is_wanted, set(map(type, objects))))
    if not kinds:
        return []
    return [item for item in objects if type(item) in kinds]


def addresses_whose_freeing_shows(objects: "list[object]") -> "set[int]":
    found = map(whose_freeing_shows, of_kinds(objects, may_act_when_freed))
    return {id(item) for item in found if item is not None}


def has_steered_the_collector(objects: "list[object]") -> bool:
    """By a callback, or by freezing objects, which finalisation would thaw along with the template's."""
    return bool(gc.callbacks) or id(witness) not in map(id, objects)


def may_have_collected_a_finaliser(objects: "list[object]") -> bool:
    has_freed_a_cycle = count_collected() > collected_in_template
    return has_freed_a_cycle and any(
        map(has_own_finaliser, of_kinds(objects, is_metaclass))
    )


def could_a_collection_show() -> bool:
    """The collector runs at other moments in a fork. Asked as the program ends: might that have mattered?"""
    objects = collect_new_objects()
    if has_steered_the_collector(objects) or may_have_collected_a_finaliser(objects):
        return True
    addresses = addresses_whose_freeing_shows(objects)
    del objects
    if not addresses:
        return False
    # A cold start may have freed by now what is garbage here.
    flags = gc.get_debug()
    gc.set_debug(gc.DEBUG_SAVEALL)
    gc.collect()
    gc.set_debug(flags)
    is_any_garbage = not addresses.isdisjoint(map(id, gc.garbage))
    gc.garbage.clear()
    return is_any_garbage


def has_no_exit_function_of_its_own() -> bool:
    """A preloaded module may have one, as logging does."""
    if getattr(sys.modules.get("threading"), "_threading_atexits", None):
        return False
    return bool(atexit._ncallbacks() == exit_functions_in_template)


def stop_main_thread() -> None:
    """As finalisation does before the exit functions, which alone could tell."""
    if exit_functions_in_template and "threading" in sys.modules:
        sys.modules["threading"]._shutdown()


def only_tidies(callback: "Any") -> bool:
    if callback is None:
        return True
    if type(callback) not in (type(len), type(only_tidies)):
        return False
    return (callback.__module__, callback.__name__) in TIDYING_CALLBACKS


def needs_a_look(kind: type) -> bool:
    return (
        may_act_when_freed(kind)
        or issubclass(kind, type(sys))
        or kind is _weakref.ProxyType
        or kind is _weakref.CallableProxyType
    )


def is_freed_unseen(item: "Any") -> bool:
    """For an object whose type needs a look."""
    kind = type(item)
    if kind is type(sys):
        # An extension's objects may write files as they are freed.
        return not str(vars(item).get("__file__")).endswith(".so")
    if kind in file_types:
        return bool(item.closed)
    if kind.__name__ == "generator":
        return item.gi_frame is None
    if issubclass(kind, _weakref.ref) and not hasattr(kind, "__del__"):
        return only_tidies(item.__callback__)
    # Its finaliser calls its `close`, which an attribute could replace.
    return kind in (io.StringIO, io.BytesIO) and not vars(item)


def finish_at_once() -> bool:
    """Flushes the streams, if that is all that anyone could see of the rest of Python's finalisation."""
    if sys.stdout is not streams[0] or sys.stderr is not streams[1]:
        return False
    # An object that the collector does not list, such as a folder's iterator, may warn that it was left open.
    filters = getattr(sys.modules.get("warnings"), "filters", warning_filters)
    if filters is not warning_filters or warning_filters != filters_in_template:
        return False
    objects = collect_new_objects()
    if has_steered_the_collector(objects) or may_have_collected_a_finaliser(objects):
        return False
    if not all(map(is_freed_unseen, of_kinds(objects, needs_a_look))):
        return False
    for stream in streams:
        stream.flush()
    return True
