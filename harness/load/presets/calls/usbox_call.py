"""Makes one call of a Python program's, as suite/call_driver.hpp says.

It imports only what every interpreter has built in or already loaded: that is quick, and no file of the program's
can stand in for those.
"""

# Running code, and outliving whatever it raises, is this file's job. Annotations are
# quoted because the __future__ module would be one more import.
# ruff: noqa: S102, BLE001, UP037

import _ast
import builtins
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from importlib.machinery import ModuleSpec
    from types import ModuleType, TracebackType
    from typing import Any, NoReturn, Self

# Just past the harness's limits, so that it is the one to say which was crossed.
MAX_BYTES = (16 << 20) + 1
MAX_DEPTH = 2001
FUTURE_FLAGS = 0x1FE0000
IMMUTABLE_TYPE = 1 << 8
HEAP_TYPE = 1 << 9
CALL_FILE = "<call>"
DEFINITIONS = (_ast.FunctionDef, _ast.AsyncFunctionDef, _ast.ClassDef)
IMPORTS = (_ast.Import, _ast.ImportFrom)
# Through these, a call may reach the program without naming anything of its.
INDIRECT = {"__import__", "dir", "eval", "exec", "globals", "open", "vars"}
# In the message of a TypeError for arguments that do not fit their function.
MISFITS = (
    "positional argument",
    "keyword argument",
    "keyword-only argument",
    "multiple values for argument",
    "takes no arguments",
    "is not callable",
)
OWN_FILE = sys._getframe().f_code.co_filename


class Full(Exception):
    """The encoding has crossed a limit."""


class Encoder:
    """Goes by real types and stored contents, so no __eq__, __iter__ or __repr__ of the program's has a say."""

    def __init__(self) -> None:
        self.bytes = bytearray()
        self.depths: dict[int, int] = {}  # Of the containers that are open, by id.

    def put(self, kind: bytes, text: "str | bytes") -> None:
        if isinstance(text, str):
            text = text.encode("utf-8", "surrogatepass")
        text = text[:MAX_BYTES]
        self.bytes += b"%b%d:%b" % (kind, len(text), text)
        if len(self.bytes) >= MAX_BYTES or len(self.depths) >= MAX_DEPTH:
            raise Full

    def add(self, value: "Any") -> None:
        kind = type(value)
        if kind is int:
            self.put(b"i", repr(value))
        elif value is None or kind is bool:
            self.put(b"w", repr(value))
        elif id(value) in self.depths:
            self.put(b"r", str(len(self.depths) - self.depths[id(value)]))
        elif "enum" in sys.modules and issubclass(
            kind, getattr(sys.modules["enum"], "Enum", ())
        ):
            self.put(b"w", f"{kind.__name__}.{value._name_}")
        elif issubclass(kind, int):
            self.put(b"i", int.__repr__(value))
        elif issubclass(kind, float):
            self.put(b"f", float.__repr__(value))
        elif issubclass(kind, str):
            self.put(b"s", str.encode(value, "utf-8", "surrogatepass"))
        elif issubclass(kind, (bytes, bytearray)):
            self.put(b"b", memoryview(value).tobytes())
        else:
            self.add_compound(value)

    def add_compound(self, value: "Any") -> None:
        kind = type(value)
        home = str(kind.__module__).partition("._")[0]  # Such as pathlib._local.
        bases: "Any" = (
            (list, b"L", "list"),
            (tuple, b"L", "tuple"),
            (set, b"S", "set"),
            (frozenset, b"S", "set"),
        )
        for base, letter, name in bases:
            if issubclass(kind, base):
                self.add_items(letter, name, value, base.__iter__(value))
                return
        if issubclass(kind, dict):
            self.add_items(
                b"M",
                "dict",
                value,
                (part for pair in dict.items(value) for part in pair),
            )
        elif kind is range or (home, kind.__name__) in (
            ("collections", "deque"),
            ("array", "array"),
        ):
            self.add_items(b"L", kind.__name__, value, iter(value))
        elif kind is complex:
            self.add_items(b"L", "complex", value, iter((value.real, value.imag)))
        elif home == "numpy" and hasattr(value, "tolist"):
            self.add_array(value)
        elif home in ("datetime", "decimal", "fractions", "pathlib", "uuid"):
            self.put(
                b"w", repr(value.normalize() if kind.__name__ == "Decimal" else value)
            )
        elif issubclass(kind, type):
            self.put(b"w", f"<class {value.__name__}>")
        elif kind is not object and all(
            is_written_in_python(base) for base in kind.__mro__[:-1]
        ):
            self.add_object(value)
        else:
            self.put(b"x", kind.__name__)

    def add_array(self, value: "Any") -> None:
        if value.ndim == 0:
            self.add(value.item())
        else:
            self.add_items(b"L", "ndarray", value, iter(value.tolist()))

    def add_items(
        self, letter: bytes, name: str, owner: object, items: "Iterator[object]"
    ) -> None:
        self.put(letter, name)
        self.depths[id(owner)] = len(self.depths)
        for item in items:
            self.add(item)
        del self.depths[id(owner)]
        self.bytes += b";"

    def add_object(self, value: object) -> None:
        self.put(b"O", type(value).__name__)
        self.depths[id(value)] = len(self.depths)
        for name, field in fields_of(value).items():
            self.put(b"w", str(name))
            self.add(field)
        del self.depths[id(value)]
        self.bytes += b";"


def is_written_in_python(kind: type) -> bool:
    return kind.__flags__ & (HEAP_TYPE | IMMUTABLE_TYPE) == HEAP_TYPE


def fields_of(value: object) -> "dict[str, object]":
    fields = (
        dict(object.__getattribute__(value, "__dict__"))
        if type(value).__dictoffset__
        else {}
    )
    for base in type(value).__mro__:
        for name, member in vars(base).items():
            if type(member).__name__ == "member_descriptor":
                try:
                    fields[name] = member.__get__(value)
                except AttributeError:
                    continue  # A slot that was never filled.
    return fields


class Abandoned(BaseException):
    """Ends a top-level statement that asks for input or exits."""


def guarded(function: "Any") -> "Any":
    """The same function, but while a source is being loaded it abandons the statement in hand."""

    def guard(*arguments: object, **options: object) -> object:
        if Loader.loading > 0:
            raise Abandoned
        return function(*arguments, **options)

    return guard


class GuardedInput:
    """Stands for sys.stdin, and keeps the test's input for the call."""

    def __init__(self, stream: "Any") -> None:
        self.stream = stream

    def __getattr__(self, name: str) -> object:
        member = getattr(self.stream, name)
        if name == "buffer":
            return GuardedInput(member)
        # exit() closes stdin.
        return guarded(member) if name.startswith("read") or name == "close" else member

    def __enter__(self) -> "Self":
        return self

    def __exit__(self, *_exception: object) -> None:
        if Loader.loading == 0:
            self.stream.close()

    def __iter__(self) -> "GuardedInput":
        return self

    def __next__(self) -> object:
        return guarded(next)(self.stream)


def nodes_of(node: "Any", fields: "tuple[str, ...] | None" = None) -> "Iterator[Any]":
    """The node and those beneath it, by way of these fields or of all."""
    pending = [node]
    while pending:
        node = pending.pop()
        if isinstance(node, list):
            pending += node
        elif isinstance(node, _ast.AST):
            yield node
            pending += [getattr(node, field, None) for field in fields or node._fields]


def let_abandoned_pass(tree: object) -> None:
    """Without this, `while True: try: input() except: continue` would never end."""
    for node in nodes_of(tree, ("body", "orelse", "finalbody", "handlers", "cases")):
        if isinstance(node, _ast.Try) and node.handlers:
            place = {
                name: getattr(node, name)
                for name in ("lineno", "col_offset", "end_lineno", "end_col_offset")
            }
            kinds = nodes_of([handler.type for handler in node.handlers])
            passing = "__usbox_passing__"
            if any(getattr(kind, "id", None) == "NameError" for kind in kinds):
                passing = "__usbox_abandoned__"
            caught = _ast.Name(passing, _ast.Load(), **place)
            node.handlers.insert(
                0,
                _ast.ExceptHandler(
                    caught, None, [_ast.Raise(None, None, **place)], **place
                ),
            )


def names_in(node: "Any", use: type = _ast.expr_context) -> "set[str]":
    return {
        name.id
        for name in nodes_of(node)
        if isinstance(name, _ast.Name) and isinstance(name.ctx, use)
    }


def called_in(node: "Any") -> "set[str]":
    return {
        call.func.id
        for call in nodes_of(node)
        if isinstance(call, _ast.Call) and isinstance(call.func, _ast.Name)
    }


def definitions_under_guard(statement: "Any", taken: "dict[str, Any]") -> "list[Any]":
    """If `if __name__ == "__main__":` holds definitions: those, its imports and its constants, unless a name is taken."""
    is_guard = (
        isinstance(statement, _ast.If)
        and names_in(statement.test) == {"__name__"}
        and isinstance(getattr(statement.test, "ops", [None])[0], _ast.Eq)
    )
    if not is_guard or not any(isinstance(s, DEFINITIONS) for s in statement.body):
        return []

    def is_kept(inner: "Any") -> bool:
        if isinstance(inner, DEFINITIONS):
            return inner.name not in taken
        if isinstance(inner, (_ast.Assign, _ast.AnnAssign)):
            bound = names_in(inner, _ast.Store)
            calls = any(isinstance(node, _ast.Call) for node in nodes_of(inner))
            return bool(bound) and not calls and bound.isdisjoint(taken)
        return isinstance(inner, IMPORTS)

    return [inner for inner in statement.body if is_kept(inner)]


def hides_builtin(name: str, value: object) -> bool:
    return callable(vars(builtins).get(name)) and not callable(value)


class Definitions:
    """Keeps a source's functions working after top-level code such as `mean = mean(numbers)` or `sum = 0`."""

    def __init__(self, names: "dict[str, Any]") -> None:
        self.names = names
        self.values: "dict[str, object]" = {}
        self.statements: "list[Any]" = []

    def note(self, statement: "Any") -> None:
        if isinstance(statement, DEFINITIONS):
            self.statements.append(statement)
            if callable(self.names.get(statement.name)):
                self.values[statement.name] = self.names[statement.name]

    def restore(self) -> None:
        for name, value in self.values.items():
            if not callable(self.names.get(name, value)):
                self.names[name] = value
        hiding = {n for n, value in self.names.items() if hides_builtin(n, value)}
        if hiding:
            for name in hiding & called_in(self.statements):
                del self.names[name]


class Scope(dict):  # type: ignore[type-arg]
    """The globals of the setup and the call. They are the program's, except where one side's data would hide the
    other's function or module."""

    def __init__(self, shared: "dict[str, Any]", expression: str) -> None:
        self.shared = shared
        # The program's variable with a builtin's name is read only by a call of just that name.
        self.apart = {
            name
            for name, value in shared.items()
            if hides_builtin(name, value) and name != expression
        }
        super().__init__({name: shared[name] for name in shared.keys() - self.apart})

    def __getitem__(self, name: str) -> object:
        if name in self.shared and name not in self.apart:
            return self.shared[name]
        return super().__getitem__(name)

    def __setitem__(self, name: str, value: object) -> None:
        super().__setitem__(name, value)
        present = self.shared.get(name, vars(builtins).get(name))
        is_code = callable(present) or isinstance(present, type(sys))
        if is_code and not callable(value):
            self.apart.add(name)
        else:
            self.apart.discard(name)
            self.shared[name] = value


class Loader:
    """Runs the program's sources a statement at a time, and goes on after one that fails."""

    loading = 0  # How many statements are running, one within another.

    def __init__(self, sources: "list[str]", required: "set[str]") -> None:
        self.required = required  # The builtins that the reference replaces.
        self.sources = [os.path.abspath(source) for source in sources]
        self.modules: "dict[str, ModuleType]" = {}
        self.first_failure = ""

    def find_spec(
        self, name: str, path: "Any", target: "Any" = None
    ) -> "ModuleSpec | None":
        for finder in sys.meta_path:
            spec = finder.find_spec(name, path, target) if finder is not self else None
            if spec is not None:
                if spec.origin in self.sources:
                    spec.loader = self  # type: ignore[assignment]
                return spec
        return None

    def create_module(self, _spec: object) -> None:
        return None

    def exec_module(self, module: "ModuleType") -> None:
        path = str(module.__file__)
        self.modules[path] = module
        tree: "Any" = compile(read(path), path, "exec", _ast.PyCF_ONLY_AST)
        let_abandoned_pass(tree)
        flags = 0
        definitions = Definitions(vars(module))
        pending = tree.body[::-1]
        while pending:
            statement = pending.pop()
            pending += definitions_under_guard(statement, vars(module))[::-1]
            Loader.loading += 1
            try:
                code = compile(_ast.Module([statement], []), path, "exec", flags)
                flags |= code.co_flags & FUTURE_FLAGS
                exec(code, vars(module))
                definitions.note(statement)
            except (Abandoned, SystemExit):
                # A handler of the NameError from a skipped assignment might try again for ever.
                vars(builtins)["__usbox_passing__"] = (Abandoned, NameError)
            except Exception as error:
                place = f"line {statement.lineno} of {os.path.basename(path)}"
                self.first_failure = (
                    self.first_failure
                    or f"{place} raised {type(error).__name__}: {text_of(error)}"
                )
            finally:
                Loader.loading -= 1
        definitions.restore()
        if Loader.loading == 0:
            vars(builtins)["__usbox_passing__"] = Abandoned

    def refuse_builtins(self, trees: "list[Any]", names: "dict[str, Any]") -> None:
        """Raises NameError if a builtin would stand in for a function that the program lacks."""
        nodes = list(nodes_of(trees))
        bound = names_in(trees, _ast.Store)
        bound |= {node.arg for node in nodes if isinstance(node, _ast.arg)}
        bound |= {node.name for node in nodes if isinstance(node, DEFINITIONS)}
        imported = set()
        for node in nodes:
            if isinstance(node, _ast.alias):
                bound.add(node.asname or node.name)
                imported.update(node.name.split("."))
            elif isinstance(node, _ast.ImportFrom):
                imported.update((node.module or "").split("."))
        free = names_in(trees) - bound
        own = {n for n in free & names.keys() if not isinstance(names[n], type(len))}
        lacking = (free - own) & self.required
        parts = {stem_of(part) for path in self.sources for part in path.split("/")}
        uses_program = free & (names.keys() | INDIRECT) or imported & (parts - {""})
        if not lacking and not uses_program and free <= vars(builtins).keys():
            lacking = called_in(trees) & free
        if lacking:
            raise NameError(" or ".join(sorted(lacking)))

    def load(self, path: str) -> "ModuleType":
        if path not in self.modules:
            module = type(sys)(stem_of(path))
            module.__file__ = path
            module.__package__ = os.path.dirname(
                os.path.relpath(path, sys.path[0])
            ).replace("/", ".")
            sys.path.insert(1, os.path.dirname(path))
            sys.modules.setdefault(module.__name__, module)
            self.exec_module(module)
        return self.modules[path]

    def scope_for(self, names: "set[str]") -> "dict[str, Any]":
        """The first source's globals, with whichever of the names it lacks and another source has or is called."""
        if not self.sources:
            return {"__name__": "call"}
        scope = vars(self.load(self.sources[0]))
        for path in self.sources[1:]:
            text = read(path)
            for name in sorted(names - scope.keys()):
                # A builtin is mentioned everywhere, so only its definition is a reason to load a source.
                sign = f"def {name}" if hasattr(builtins, name) else name
                if sign.encode() in text and name in vars(self.load(path)):
                    scope[name] = vars(self.load(path))[name]
        for path in self.sources:
            if stem_of(path) in names - scope.keys():
                scope[stem_of(path)] = self.load(path)
        return scope


def read(path: str) -> bytes:
    with open(path, "rb") as file:
        return file.read()


def stem_of(path: str) -> str:
    return os.path.splitext(os.path.basename(path))[0]


def text_of(error: BaseException) -> str:
    try:
        return str(error)[:1000]
    except Exception:
        return ""


def programs_part_of(trace: "TracebackType | None") -> "TracebackType | None":
    """Without the frames of this driver and of the call's own text."""
    kept = []
    while trace is not None:
        if trace.tb_frame.f_code.co_filename not in (OWN_FILE, CALL_FILE):
            kept.append(trace)
        trace = trace.tb_next
    for entry in reversed(kept):
        trace = type(entry)(trace, entry.tb_frame, entry.tb_lasti, entry.tb_lineno)
    return trace


def is_misfit(error: BaseException) -> bool:
    return type(error) is TypeError and any(sign in text_of(error) for sign in MISFITS)


def flush() -> None:
    streams: "Any" = (sys.stdout, sys.__stdout__, sys.stderr)
    for stream in streams:
        try:
            stream.flush()
        except (AttributeError, OSError, ValueError):
            continue  # The program has closed or replaced it.


class Driver:
    def __init__(self) -> None:
        self.loader = Loader(
            os.environ.pop("USBOX_SOURCES").splitlines(),
            set(os.environ.pop("USBOX_REQUIRED").split()),
        )
        self.reply_path = os.path.abspath(".usbox-reply")
        self.exit = os._exit
        self.process = os.getpid()
        self.stdout = os.dup(1)

    def reply(self, word: str, value: object) -> "NoReturn":
        flush()
        if os.getpid() == self.process:
            sys.setrecursionlimit(4 * MAX_DEPTH + 100)
            if hasattr(sys, "set_int_max_str_digits"):
                sys.set_int_max_str_digits(0)
            encoder = Encoder()
            try:
                encoder.add(value)
            except Full:
                pass  # What there is shows the harness which limit it was.
            with open(self.reply_path, "wb") as file:
                file.write(word.encode() + b"\n" + encoder.bytes)
        self.exit(0)

    def reply_with_error(self, word: str, error: BaseException) -> "NoReturn":
        trace = programs_part_of(error.__traceback__)
        if trace is not None:
            sys.__excepthook__(type(error), error.with_traceback(trace), trace)
        elif isinstance(error, NameError):
            self.reply(
                "missing",
                [
                    self.loader.first_failure,
                    getattr(error, "name", None) or text_of(error),
                ],
            )
        elif word == "raised" and is_misfit(error):
            word = "unfit"
        elif word == "raised" and isinstance(
            error, (TypeError, AttributeError, SyntaxError, ImportError)
        ):
            word = "refused"
        self.reply(
            word,
            [text_of(error), *(base.__name__ for base in type(error).__mro__[:-1])],
        )

    def prepare(self, setup: str, expression: str) -> "dict[str, Any]":
        """Loads the program and runs the setup, which prints to nowhere."""
        trees = [
            compile(text, CALL_FILE, "exec", _ast.PyCF_ONLY_AST)
            for text in (setup, expression)
        ]
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
        vars(builtins).update(
            __usbox_abandoned__=Abandoned, __usbox_passing__=Abandoned
        )
        sys.meta_path.insert(0, self.loader)
        vars(sys)["stdin"] = GuardedInput(sys.stdin)  # input() reads from this too.
        os._exit = guarded(os._exit)
        names = self.loader.scope_for(names_in(trees))
        if self.loader.sources:
            self.loader.refuse_builtins(trees, names)
        scope = Scope(names, expression)
        exec(compile(setup, CALL_FILE, "exec"), scope)
        return scope

    def run(self) -> "NoReturn":
        _number, setup, expression = read(".usbox-call").decode().split("\0")
        try:
            scope = self.prepare(setup, expression)
        except BaseException as error:
            self.reply_with_error("unready", error)
        flush()
        os.dup2(self.stdout, 1)
        try:
            value = eval(compile(expression, CALL_FILE, "eval"), scope)
        except BaseException as error:
            self.reply_with_error("raised", error)
        self.reply("returned", value)


if __name__ == "__main__":
    sys.dont_write_bytecode = True
    Driver().run()
