"""The script of an opponent's process. For a pyftg AI it may be run by another Python, which has no sparlab."""

import asyncio
import importlib.util
import linecache
import os
import pickle
import random
import signal
import sys
import threading
import traceback
from collections.abc import Mapping, Sequence
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from types import ModuleType
from typing import Any

PLAYED, FAILED = "played", "failed"
MAX_TRACEBACK_ENTRIES = 6
MAX_MESSAGE_CHARACTERS = 2000


class Mistake(Exception):
    """The opponent has broken a rule. The message follows its name."""


class Unrecorded(BaseException):
    """The same, for the use of a file. An opponent that goes on without a file that it cannot open must not hide it."""


class FileWatch:
    """It is no sandbox: it notices an opponent that would play with files that the study does not record."""

    def __init__(self, private: Path, original: str, unrecorded: Sequence[str]) -> None:
        self._private, self._original = private, Path(original).resolve()
        self._unrecorded = {private / file for file in unrecorded}
        self._overwritten: set[Path] = set()
        # These may lie within the study folder.
        installed = [sys.prefix, sys.base_prefix, str(Path(__file__).parents[2]), *sys.path, str(private)]
        self._libraries = [path for path in (Path(one).resolve() for one in installed) if path != self._original]
        sys.addaudithook(self._audit)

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
        elif self._original in path.parents and path.suffix not in (".py", ".pyc") and not self._is_library(path):
            raise Unrecorded(
                f"opens {path} by its full path, and so not the copy that each game gets. "
                f"Give the path from the opponent's own folder."
            )

    def _is_library(self, path: Path) -> bool:
        below = (one for one in self._libraries if one in path.parents)
        return any(one not in self._original.parents for one in below)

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


class Program:
    """An opponent's files. They are imported from the text that is recorded, whatever the disk holds by now."""

    def __init__(self, folder: str, sources: Mapping[str, str], file: str, barred: Any) -> None:
        """`barred` is None, or for a private copy the folder that it is of and the files that are not recorded."""
        self._folder = Path(folder).resolve()
        self._watch = FileWatch(self._folder, *barred) if barred else None
        self._texts = {str(self._folder / name): text for name, text in sources.items()}
        self._main = self._folder / file
        self._root = self._main.parent
        self._imported: set[str] = set()
        for path, text in self._texts.items():
            linecache.cache[path] = (len(text), None, text.splitlines(keepends=True), path)
        sys.meta_path.insert(0, self)
        sys.path.append(str(self._root))

    def load(self) -> list[ModuleType]:
        """Run the files afresh. The opponent's own comes first."""
        if self._watch:
            self._watch.start_game()
            os.chdir(self._root)
        for name in self._imported:
            sys.modules.pop(name, None)
        name = self._main.stem if self._main.stem not in {*sys.modules, *sys.stdlib_module_names} else "own_opponent"
        spec = self._spec(name, self._main)
        main = sys.modules[name] = importlib.util.module_from_spec(spec)
        self.exec_module(main)
        return [main, *(sys.modules[one] for one in self._imported - {name} if one in sys.modules)]

    def find_spec(self, name: str, search_path: Sequence[str] | None, *_: object) -> ModuleSpec | None:
        place = self._root.joinpath(*name.split("."))
        for path in (place / "__init__.py", place.with_name(f"{place.name}.py")):
            if str(path) in self._texts and name not in sys.stdlib_module_names:
                return self._spec(name, path)
        if any(place in Path(path).parents for path in self._texts):
            self._imported.add(name)
            spec = ModuleSpec(name, None, is_package=True)
            spec.submodule_search_locations = [str(place)]
            return spec
        return self._found_on_disk(name, search_path)

    def create_module(self, spec: ModuleSpec) -> None:
        """The usual kind will do."""

    def exec_module(self, module: ModuleType) -> None:
        path = str(module.__file__)
        exec(compile(self._texts[path], path, "exec", dont_inherit=True), vars(module))

    def explain(self, error: BaseException) -> str:
        """With the lines of the opponent's own files that led to it."""
        if isinstance(error, (Mistake, Unrecorded)):
            return f"{error}"[:MAX_MESSAGE_CHARACTERS]
        entries = traceback.extract_tb(error.__traceback__)
        # What a library makes of the opponent's answer passes through none of them.
        shown = [one for one in entries if one.filename in self._texts][-MAX_TRACEBACK_ENTRIES:] or entries[-1:]
        lines = [f"\n  {Path(one.filename).name}, line {one.lineno}, in {one.name}: {one.line}" for one in shown]
        if isinstance(error, ImportError):
            lines.append(
                f"\nIt can import what is installed for {sys.executable}, and files in or below its own folder."
            )
        raised = f"{type(error).__name__}: {error}".removesuffix(": ")
        return f"raised {raised[:MAX_MESSAGE_CHARACTERS]}{''.join(lines)}"

    def _found_on_disk(self, name: str, search_path: Sequence[str] | None) -> ModuleSpec | None:
        """Through `sys.path` or `importlib`, it can reach files that its text does not show."""
        found = PathFinder.find_spec(name, search_path)
        if not found or not found.origin or name.partition(".")[0] in {*sys.stdlib_module_names, "experiment"}:
            return None
        if str(path := Path(found.origin).resolve()) in self._texts:
            return self._spec(name, path)
        if self._watch and self._folder in path.parents:
            if path.suffix != ".py":
                self._watch.require_recorded(path)
                return None
            file = path.relative_to(self._folder).as_posix()
            raise Mistake(
                f"imports {file} in a way that does not show in its text, so that file would not be recorded. "
                f"In the protocol, add it to this opponent's line 'imports: [{file}]'."
            )
        return None

    def _spec(self, name: str, path: Path) -> ModuleSpec:
        self._imported.add(name)
        spec = ModuleSpec(name, self, origin=str(path))  # type: ignore[arg-type]
        spec.has_location = True
        spec.submodule_search_locations = [str(path.parent)] if path.name == "__init__.py" else None
        return spec


def seed_chance(seed: int) -> None:
    """So that plain uses of `random` and `numpy.random` repeat."""
    random.seed(seed)
    if numpy := sys.modules.get("numpy"):
        numpy.random.seed(seed % 2**32)


def _play_over_the_socket(channel: Channel, program: Program) -> None:
    name, arguments, is_p1, port = channel.receive()
    if not importlib.util.find_spec("pyftg"):
        raise Mistake(
            f"needs pyftg, which {sys.executable} lacks. Add it with 'pip install --no-deps pyftg==2.3', or set "
            f"SPARLAB_PYFTG_PYTHON to the Python that the AI usually runs with."
        )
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
    parent_id, is_pyftg, *files = channel.receive()
    if not is_pyftg:
        # Before the opponent's files can take the place of any module.
        host = importlib.import_module("experiment.opponents.own.host")
        host.serve(channel, parent_id, files)
    program = Program(*files)
    try:
        _play_over_the_socket(channel, program)
    except BaseException as error:
        channel.send(FAILED, program.explain(error))


if __name__ == "__main__":
    main()
