"""Folders that a cloud service mirrors. A database is not safe there.

The service uploads participants' data and keeps old versions that no erasure reaches. It also copies the file in the
middle of a write, and replaces it with another PC's, since no lock reaches that PC.
"""

import json
import os
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from sparlab.errors import InputError
from sparlab_analysis.advice import action

# The names that the services give their own folders.
FOLDER_NAMES = {
    "OneDrive": r"OneDrive( ?- ?.+)?",
    "Dropbox": r"(.+ )?Dropbox( \(.+\))?",
    "Google Drive": r"Google ?(Drive|ドライブ)(-.+)?|(My Drive|マイドライブ)( \(.+\))?|Shared drives|共有ドライブ",
    "iCloud Drive": r"iCloud ?Drive|Mobile Documents",
}
# What they keep at the top of a mirrored folder, whatever its name.
MARKS = {
    "OneDrive": [".849C9593-D756-4E56-8D6E-42412F2A707B"],
    "Dropbox": [".dropbox.cache"],
    "Google Drive": [".tmp.drivedownload", ".tmp.driveupload", ".shortcut-targets-by-id"],
    "Nextcloud": [".nextcloudsync.log"],
    "Syncthing": [".stfolder"],
}
ONEDRIVE_VARIABLES = ("OneDrive", "OneDriveCommercial", "OneDriveConsumer")
SYNC_ROOTS_KEY = r"SOFTWARE\Microsoft\Windows\CurrentVersion\Explorer\SyncRootManager"


def mirror_of(path: Path) -> tuple[str, Path] | None:
    """The service, and the top of what it mirrors."""
    roots = {root.resolve(): service for service, root in _announced_roots()}
    resolved = path.resolve()
    for folder in reversed([resolved, *resolved.parents]):
        if service := roots.get(folder) or _service_by_sight(folder):
            return service, folder
    return None


def mirror_in_words(path: Path) -> str | None:
    if not (found := mirror_of(path)):
        return None
    service, root = found
    return (
        f"{service} mirrors {root}, and so {path}. There, a database can be damaged or replaced by another PC's, "
        f"and participants' data is uploaded and cannot be erased."
    )


def require_unmirrored(folder: Path) -> None:
    if cause := mirror_in_words(folder):
        elsewhere = Path.home() / "studies" / folder.resolve().name
        raise InputError(
            f"{cause} Keep the study in a folder outside it, such as {elsewhere}; "
            f"move the whole folder if it exists. To share data between PCs, use {action('sync')}."
        )


def _service_by_sight(folder: Path) -> str | None:
    for service, pattern in FOLDER_NAMES.items():
        if re.fullmatch(pattern, folder.name, re.IGNORECASE):
            return service
    if folder.parent.parts[-2:] == ("Library", "CloudStorage"):  # on macOS, any service's
        return folder.name.partition("-")[0]
    # Unlike Path's, this `exists` does not raise in a folder that is closed to us.
    exists = os.path.exists
    # `.dropbox` is a file at the top of a Dropbox, and a folder of settings in the home folder.
    if os.path.isfile(folder / ".dropbox"):  # noqa: PTH113
        return "Dropbox"
    return next((service for service, marks in MARKS.items() if any(exists(folder / one) for one in marks)), None)


def _announced_roots() -> Iterator[tuple[str, Path]]:
    """Folders that a service has told the system of. Windows' Documents is within OneDrive's, if it is mirrored."""
    yield from (("OneDrive", Path(root)) for name in ONEDRIVE_VARIABLES if (root := os.environ.get(name)))
    home = Path.home()
    settings = [Path(root, "Dropbox") for name in ("APPDATA", "LOCALAPPDATA") if (root := os.environ.get(name))]
    for folder in (*settings, home / ".dropbox"):
        with suppress(OSError, ValueError, LookupError, TypeError, AttributeError):
            accounts = json.loads((folder / "info.json").read_bytes()).values()
            yield from [("Dropbox", Path(account["path"])) for account in accounts]
    for name in ("Desktop", "Documents"):
        # macOS links them into iCloud Drive when it mirrors them.
        if os.path.islink(home / "Library" / "Mobile Documents" / "com~apple~CloudDocs" / name):  # noqa: PTH114
            yield "iCloud Drive", home / name
    yield from _registered_with_windows()


def _registered_with_windows() -> Iterator[tuple[str, Path]]:
    if sys.platform != "win32":
        yield from ()
    else:
        import winreg

        with suppress(OSError), winreg.OpenKey(winreg.HKEY_LOCAL_MACHINE, SYNC_ROOTS_KEY) as providers:
            for index in range(winreg.QueryInfoKey(providers)[0]):
                name = winreg.EnumKey(providers, index)
                with suppress(OSError), winreg.OpenKey(providers, rf"{name}\UserSyncRoots") as roots:
                    for place in range(winreg.QueryInfoKey(roots)[1]):
                        if root := winreg.EnumValue(roots, place)[1]:
                            yield name.partition("!")[0], Path(root)
