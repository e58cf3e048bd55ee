"""The Windows PC that .ci/windows has set up under Wine, with a screen."""

import subprocess

from desktop import Desktop

PATIENCE_SECONDS = 600
IDLER = "import ctypes; print(ctypes.windll.user32.GetDesktopWindow()); input()"


class WindowsPC(Desktop):
    # Wine has windows of its own.
    THE_WINDOW = ("search", "--onlyvisible", "--name", "^sparlab")

    def __init__(self, folder):
        super().__init__()
        self.home = folder / "prefix" / "drive_c" / "山田 太郎"
        self.environment |= {"SDL_VIDEODRIVER": "windows", "WINEPREFIX": str(folder / "prefix")}
        self._wine = folder / "wine"
        # Wine's own processes start with this one and stay, or they would keep a command's pipes open.
        self._idler = subprocess.Popen(
            [self._wine, "python", "-u", "-c", IDLER],
            env=self.environment,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        assert self._idler.stdout.readline()

    def close(self):
        subprocess.run(["wineserver", "--kill"], env=self.environment, check=True)
        self._idler.communicate()
        super().close()

    def start(self, *arguments, program="sparlab"):
        self.program = subprocess.Popen(
            [self._wine, program, *map(str, arguments)],
            cwd=self.home,
            env=self.environment,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="cp932",
        )

    def run(self, *arguments, program="sparlab", code=0):
        self.start(*arguments, program=program)
        return self.finish(code, PATIENCE_SECONDS)
