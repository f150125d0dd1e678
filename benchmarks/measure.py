"""Runs whole processes, for their wall time and the peak memory of all their children together."""

import os
import shutil
import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path
from statistics import median
from typing import NamedTuple

import psutil

SIGAL_SETTINGS = (
    "img_size = (1600, 1600)\nthumb_size = (480, 480)\nthumb_fit = False\nimg_extensions = ['.jpg', '.png', '.heic']\n"
)
os.environ["ORGANISER_NO_SUBJECTS"] = "1"  # the model is timed by itself
ENVIRONMENT = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}


Row = tuple[str, str, str, str]  # what, ours, what it is compared with, and the ratio


class Cost(NamedTuple):
    seconds: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s" + f", {self.megabytes:,.0f} MB" * (self.seconds > 2 and self.megabytes > 0)


def timed(command: list[str], folder: Path) -> Cost:
    peak, finished = 0, threading.Event()

    def sample() -> None:
        nonlocal peak
        while not finished.wait(0.25):
            with suppress(psutil.Error):
                family = [parent := psutil.Process(process.pid), *parent.children(recursive=True)]
                peak = max(peak, sum(each.memory_info().rss for each in family))

    started = time.perf_counter()
    process = subprocess.Popen(command, cwd=folder, env=ENVIRONMENT, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
    threading.Thread(target=sample, daemon=True).start()
    complaints = process.communicate()[1]
    seconds = time.perf_counter() - started
    finished.set()
    if process.returncode:
        raise RuntimeError(f"{command} failed:\n{complaints.decode()[-2000:]}")
    return Cost(seconds, peak / 1e6)


def middle(costs: list[Cost]) -> Cost:
    return Cost(median(cost.seconds for cost in costs), max(cost.megabytes for cost in costs))


def against_sigal(what: str, ours: Cost, sigal: Cost) -> Row:
    return what, str(ours), f"sigal {sigal}", f"{sigal.seconds / ours.seconds:.1f}× as fast"


def against(what: str, ours: Cost, name: str, base: Cost) -> Row:
    return what, str(ours), f"{name} {base.seconds:.2f} s", f"{ours.seconds / base.seconds:.2f}× the time"


class Rig:
    """Both programs on one library, each with the same sizes, quality and cores, starting from nothing."""

    def __init__(self, library: Path) -> None:
        self.library, self.folder = library, library.with_suffix(".run")
        self.reset()

    def reset(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)
        self.folder.mkdir()
        (self.folder / "sigal.conf.py").write_text(SIGAL_SETTINGS)
        self.warm()
        if hasattr(os, "sync"):
            os.sync()

    def warm(self) -> None:
        """Or whichever program ran first would read from the disk, and the other from memory."""
        for folder, _, names in os.walk(self.library):
            for name in names:
                Path(folder, name).read_bytes()

    def command(self, name: str, *more: str) -> list[str]:
        return [sys.executable, "-m", "organiser", name, str(self.library), *more, "--state", "state"]

    def organiser(self, name: str = "build", *more: str) -> Cost:
        return timed(self.command(name, *more), self.folder)

    def sigal(self) -> Cost:
        cores = str(os.process_cpu_count())
        return timed([sys.executable, "-m", "sigal", "build", "-n", cores, str(self.library), "sigal"], self.folder)
