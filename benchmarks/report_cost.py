"""Time and memory of `sparlab report`, for pilots of the bundled study: python benchmarks/report_cost.py FOLDER

The pilots are made in FOLDER unless they are there already, which takes about seven minutes and 900 MB.
"""

import sqlite3
import subprocess
import sys
import time
from contextlib import closing, suppress
from pathlib import Path
from statistics import median

import psutil

SIZES, RUNS = (38, 380), 3
SPARLAB = [sys.executable, "-m", "sparlab"]


def cost_of_report(pilot):
    started, peak_bytes = time.perf_counter(), 0
    report = psutil.Popen([*SPARLAB, "report", pilot], stdout=subprocess.DEVNULL)
    while report.poll() is None:
        with suppress(psutil.NoSuchProcess):
            peak_bytes = max(peak_bytes, report.memory_info().rss)
        time.sleep(0.005)
    if report.returncode:
        sys.exit(report.returncode)
    return time.perf_counter() - started, peak_bytes


if __name__ == "__main__":
    study = Path(sys.argv[1], "study")
    if not study.exists():
        subprocess.run([*SPARLAB, "new", study, "--from", "ishihara2018"], check=True, stdout=subprocess.DEVNULL)
    for size in SIZES:
        pilot = study.with_name(f"pilot-{size}")
        command = [*SPARLAB, "simulate", study, "--out", pilot, "--participants", str(size)]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        with closing(sqlite3.connect(pilot / "data" / "study.sqlite")) as connection:
            (frames,) = connection.execute("SELECT sum(frames) FROM rounds").fetchone()
        seconds, peaks = zip(*(cost_of_report(pilot) for _ in range(RUNS)), strict=True)
        print(f"{size} participants, {frames:,} frames: {median(seconds):.1f} s, {max(peaks) / 1e6:.0f} MB at the peak")
