"""Time and memory of `sparlab demo`, workers included: python benchmarks/demo_cost.py"""

import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

from sparlab.games.fight.opponents.roster import compile_kernels

if __name__ == "__main__":
    compile_kernels()
    with tempfile.TemporaryDirectory() as scratch:
        started, peak_bytes = time.perf_counter(), 0
        demo = psutil.Popen([sys.executable, "-m", "sparlab", "demo", "--out", scratch])
        while demo.poll() is None:
            with suppress(psutil.NoSuchProcess):
                processes = [demo, *demo.children(recursive=True)]
                peak_bytes = max(peak_bytes, sum(process.memory_info().rss for process in processes))
            time.sleep(0.25)
        if demo.returncode:
            sys.exit(demo.returncode)
        stored_bytes = Path(scratch, "data", "study.sqlite").stat().st_size
        seconds = time.perf_counter() - started
        print(f"{seconds:.0f} s, {peak_bytes / 1e6:.0f} MB at the peak, {stored_bytes / 1e6:.0f} MB stored")
