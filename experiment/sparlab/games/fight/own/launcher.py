"""The script of an opponent's process. For a pyftg AI it may be run by another Python, which has no sparlab."""

import importlib.util
import inspect
import modulefinder
import os
import pickle
import random
import signal
import sys
import threading
import traceback
from collections.abc import Iterator, Sequence
from contextlib import suppress
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

HOST, PYFTG, EXAMINE = "host", "pyftg", "examine"
PLAYED, FAILED = "played", "failed"
PYTHON_VARIABLE = "SPARLAB_PYFTG_PYTHON"
# A study folder may well have a script of such a name, which no opponent means to import.
NEVER_BESIDE = {*sys.stdlib_module_names, "sparlab"}
MAX_TRACEBACK_ENTRIES = 6
MAX_MESSAGE_CHARACTERS = 2000


class Mistake(Exception):
    """The opponent has broken a rule. The message follows its name."""


class Unrecorded(BaseException):
    """The same, for the use of a file. An opponent that goes on without a file that it cannot open must not hide it."""


def _libraries_within(folder: Path, *more: Path) -> list[Path]:
    """Python and sparlab may be installed there."""
    installed = [sys.prefix, sys.base_prefix, str(Path(__file__).parents[3]), *sys.path, *map(str, more)]
    return [path for path in (Path(one).resolve() for one in installed) if folder in path.parents]


def _is_within(path: Path, folder: Path, libraries: Sequence[Path]) -> bool:
    return folder in path.parents and not any(one in path.parents for one in libraries)


class FileWatch:
    """It is no sandbox: it notices an opponent that would play with files that the study does not record."""

    def __init__(self, private: Path, original: str, unrecorded: Sequence[str]) -> None:
        self._private, self._original = private, Path(original).resolve()
        self._unrecorded = {private / file for file in unrecorded}
        self._overwritten: set[Path] = set()
        self._libraries = _libraries_within(self._original, private)
        sys.addaudithook(self._audit)

    def admit(self, files: Sequence[str]) -> None:
        self._unrecorded -= {self._private / file for file in files}

    def start_game(self) -> None:
        self._overwritten.clear()

    def require_recorded(self, path: Path, *, is_read: bool = True) -> None:
        if path in self._unrecorded and not is_read:
            if path not in self._overwritten:
                path.unlink(missing_ok=True)  # the stand-in, which must not be added to
            self._overwritten.add(path)
        elif path in self._unrecorded and path not in self._overwritten:
            file = path.relative_to(self._private).as_posix()
            raise Unrecorded(
                f"reads {file}, whose name does not show in its text, so that file would not be recorded. "
                f"In the protocol, add it or its folder to this opponent's line 'data_files: [{file}]'."
            )
        elif path.suffix not in (".py", ".pyc") and _is_within(path, self._original, self._libraries):
            raise Unrecorded(
                f"opens {path} by its full path, and so not the copy that each game gets. "
                f"Give the path from the opponent's own folder."
            )

    def _audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event in ("open", "sqlite3.connect") and isinstance(arguments[0], (str, bytes, os.PathLike)):
            only_writes = event == "open" and arguments[2] & (os.O_WRONLY | os.O_TRUNC)
            self.require_recorded(Path(os.fsdecode(arguments[0])).resolve(), is_read=not only_writes)


class Channel:
    """The standard input and output, kept from the opponent: what it prints goes to the standard error."""

    def __init__(self) -> None:
        self._orders, self._replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        sys.stdout = sys.stderr

    def receive(self) -> Any:
        try:
            return pickle.load(self._orders)
        except (EOFError, pickle.UnpicklingError):
            os._exit(0)

    def send(self, *reply: object) -> None:
        pickle.dump(reply, self._replies, 4)
        self._replies.flush()


class _Uncached(SourceFileLoader):
    def get_code(self, fullname: str) -> CodeType:
        return self.source_to_code(self.get_data(self.path), self.path)


class Program:
    """An opponent's files. As a finder of modules, it sees each one that is imported."""

    def __init__(self, folder: str, sources: Sequence[str], file: str, barred: Any) -> None:
        """`barred` is None, or for a private copy the folder that it is of and the files that are not recorded."""
        self.recorder: Channel | None = None  # that is told of files that are not recorded yet
        self._folder = Path(folder).resolve()
        self._libraries = _libraries_within(self._folder)
        self._watch = FileWatch(self._folder, *barred) if barred else None
        self._sources = [self._folder / name for name in sources]
        self._main = self._folder / file
        self._root = str(self._main.parent)
        self._imported: set[str] = set()
        sys.meta_path.insert(0, self)
        sys.path.append(self._root)

    def load(self) -> list[ModuleType]:
        """Run the files afresh. The opponent's own comes first."""
        if self._watch:
            self._watch.start_game()
            os.chdir(self._root)
        for name in self._imported:
            sys.modules.pop(name, None)
        name = self._main.stem if self._main.stem not in {*sys.modules, *NEVER_BESIDE} else "own_opponent"
        self._imported.add(name)
        loader = _Uncached(name, str(self._main))
        spec: Any = importlib.util.spec_from_loader(name, loader)
        main = sys.modules[name] = importlib.util.module_from_spec(spec)
        loader.exec_module(main)
        return [main, *(sys.modules[one] for one in self._imported - {name} if one in sys.modules)]

    def find_spec(self, name: str, search_path: Sequence[str] | None, *_: object) -> ModuleSpec | None:
        is_ours = name.partition(".")[0] not in NEVER_BESIDE
        if found := self._find(name, search_path or [self._root, *sys.path]) if is_ours else None:
            self._imported.add(name)
        return found

    def find_late_imports(self) -> None:
        """Those in functions, which have not run yet. Nothing is run for it."""
        for path in self._sources:  # which grows
            for level, parts in _imports_in(_Uncached("", str(path)).get_code("")):
                places = [str(one) for one in path.parents][level - 1 : level] if level else [self._root, *sys.path]
                for part in parts if level or parts[0] not in NEVER_BESIDE else ():
                    found = self._find(part, places)
                    places = list(found.submodule_search_locations or []) if found else []

    def explain(self, error: BaseException) -> str:
        """With the lines of the opponent's own files that led to it."""
        if isinstance(error, (Mistake, Unrecorded)):
            return f"{error}"[:MAX_MESSAGE_CHARACTERS]
        entries = traceback.extract_tb(error.__traceback__)
        # What a library makes of the opponent's answer passes through none of them.
        shown = [one for one in entries if Path(one.filename) in self._sources][-MAX_TRACEBACK_ENTRIES:] or entries[-1:]
        lines = [f"\n  {Path(one.filename).name}, line {one.lineno}, in {one.name}: {one.line}" for one in shown]
        if isinstance(error, ImportError):
            lines.append(f"\n{_cure_for_import(error)}")
        raised = f"{type(error).__name__}: {error}".removesuffix(": ")
        return f"raised {raised[:MAX_MESSAGE_CHARACTERS]}{''.join(lines)}"

    def _find(self, name: str, places: Sequence[str]) -> ModuleSpec | None:
        """Only a module or a package of the opponent's own."""
        if not (found := PathFinder.find_spec(name, places)):
            return None
        path = Path(found.origin or next(iter(found.submodule_search_locations or []))).resolve()
        if not _is_within(path, self._folder, self._libraries):
            return None
        if found.origin and path.suffix == ".py":
            self._require_recorded(path)
            found.loader = _Uncached(name, str(path))
        elif self._watch:
            self._watch.require_recorded(path)
        return found

    def _require_recorded(self, path: Path) -> None:
        if path in self._sources:
            return
        file = path.relative_to(self._folder).as_posix()
        if self.recorder:
            self.recorder.send(PLAYED, file)
            admitted = self.recorder.receive()
            if self._watch:
                self._watch.admit(admitted)
        elif self._watch:
            raise Mistake(
                f"imports {file} only in play, and not by an import statement, so that file would not be recorded. "
                f"In the protocol, add it to this opponent's line 'imports: [{file}]'."
            )
        self._sources.append(path)


def _imports_in(code: CodeType) -> Iterator[tuple[int, list[str]]]:
    """How many folders up each one starts, or 0, and the parts of its name."""
    for what, arguments in modulefinder.ModuleFinder().scan_opcodes(code):
        if what.endswith("import"):
            *level, members, module = arguments
            yield from (
                (sum(level), [one for one in (*str(module).split("."), member) if one]) for member in members or [""]
            )
    for inner in code.co_consts:
        yield from _imports_in(inner) if isinstance(inner, CodeType) else ()


def _cure_for_import(error: ImportError) -> str:
    if "relative import" in str(error):
        return "The file that is named is in no package. Name one beside the package that imports the opponent from it."
    if error.name == "pyftg":
        cure = f"Add it with 'pip install --no-deps pyftg==2.3', or set {PYTHON_VARIABLE} to the AI's usual Python."
        return f"It needs pyftg, which {sys.executable} lacks. {cure}"
    if error.name in ("experiment", "experiment.fight"):
        return "In place of experiment.fight, import sparlab.games.fight."
    return f"It can import what is installed for {sys.executable}, and files in or below its own folder."


def _described(thing: Any, module: ModuleType) -> dict[str, Any]:
    """The kind of opponent that it is, if any, and those of its parameters that a protocol can set."""
    kind, parameters = None, []
    with suppress(ValueError):  # a class from a compiled library has no signature
        parameters = list(inspect.signature(thing).parameters.values())
    if inspect.isclass(thing):
        kind = "pyftg" if hasattr(thing, "get_information") else "class" if hasattr(thing, "act") else None
    elif [one.name for one in parameters[:2]] == ["before", "after"]:
        kind, parameters = "evaluation", parameters[2:]
    settable = []
    for one in (one for one in parameters if one.kind not in (one.VAR_POSITIONAL, one.VAR_KEYWORD)):
        default = one.default.item() if getattr(one.default, "shape", None) == () else one.default  # NumPy's numbers
        if default is one.empty:
            settable.append([one.name])
        elif type(default) in (bool, int, float, str, type(None)) and default == default:  # not NaN
            settable.append([one.name, default])
    return {"kind": kind, "parameters": settable, "is_own": thing.__module__ == module.__name__}


def _examine(channel: Channel, program: Program) -> None:
    program.recorder = channel
    main = program.load()[0]
    program.find_late_imports()
    # Numba's @njit leaves the function as `py_func`.
    things = {name: getattr(one, "py_func", one) for name, one in vars(main).items() if callable(one)}
    defined = {name: one for name, one in things.items() if inspect.isclass(one) or inspect.isfunction(one)}
    channel.send(PLAYED, {name: _described(one, main) for name, one in defined.items()})


def seed_chance(seed: int) -> None:
    """So that plain uses of `random` and `numpy.random` repeat."""
    random.seed(seed)
    if numpy := sys.modules.get("numpy"):
        numpy.random.seed(seed % 2**32)


def _play_over_the_socket(channel: Channel, program: Program) -> None:
    name, arguments, is_p1, port = channel.receive()
    asyncio = importlib.import_module("asyncio")  # slow to import
    gateways = importlib.import_module("pyftg.socket.aio.gateway")
    ai_class = getattr(program.load()[0], name)
    channel.send(PLAYED)
    seed_chance(channel.receive())
    # Nothing more comes, so this ends the process when sparlab ends.
    threading.Thread(target=channel.receive, daemon=True).start()

    async def play() -> None:
        gateway = gateways.Gateway(port=port)
        gateway.agents[0 if is_p1 else 1] = ai_class(**arguments)
        channel.send(PLAYED)
        await gateway.start_ai()

    asyncio.run(play())
    channel.send(PLAYED)


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # it is sparlab that ends this process
    sys.path[:] = [entry for entry in sys.path if Path(entry).resolve() != Path(__file__).resolve().parent]
    channel = Channel()
    parent_id, job, *files = channel.receive()
    # Before the opponent's files can take the place of any module.
    with suppress(ImportError):
        importlib.import_module("sparlab.gamekit.processes").end_with(parent_id)
    if job == HOST:
        importlib.import_module("sparlab.games.fight.own.host").serve(channel, files)
    program = Program(*files)
    try:
        (_play_over_the_socket if job == PYFTG else _examine)(channel, program)
    except BaseException as error:
        channel.send(FAILED, program.explain(error))


if __name__ == "__main__":
    main()
