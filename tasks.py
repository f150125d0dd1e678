"""Sets up .venv if need be, then shows the sample site or runs the tests. Needs only Python.

python3 tasks.py demo [OPTION]...    organiser watch sample_library --open; --subjects adds the vision model
python3 tasks.py test [OPTION]...    pytest
python3 tasks.py lint                ruff, mypy and oxlint
python3 tasks.py bench [OPTION]...   the benchmarks
"""

import hashlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
VERSION = (ROOT / ".python-version").read_text().strip()  # the newest that runs the vision model
# For each task: the extras it needs, and the modules it runs. Options go to the last of them.
TASKS = {
    "demo": ("", [["organiser", "watch", "--config", "sample_library/organiser.yaml", "--open"]]),
    "test": ("[test]", [["pytest", "--numprocesses", "auto", "--maxprocesses", "4", "--dist", "worksteal"]]),
    "lint": (
        "[lint,raw,cluster,places,vision]",
        [["ruff", "check"], ["ruff", "format", "--check"], ["mypy"], ["tools.lint_scripts"]],
    ),
    "bench": ("[bench,places,s3,vision]", [["benchmarks"]]),
}


def run(*arguments: str) -> None:
    if status := subprocess.call([str(PYTHON), "-m", *arguments], cwd=ROOT):
        sys.exit(status)


def is_recent(python: str) -> bool:
    check = [python, "-c", f"import sys; sys.exit(sys.version_info < ({VERSION.replace('.', ', ')}))"]
    return bool(shutil.which(python)) and not subprocess.call(check, cwd=ROOT, stderr=subprocess.DEVNULL)


def create_venv() -> None:
    python = next(filter(is_recent, (str(PYTHON), f"python{VERSION}", sys.executable)), None)
    if not python:
        sys.exit(f"The organiser needs Python {VERSION} or later.")
    afresh = [] if python == str(PYTHON) else ["--clear"]
    subprocess.check_call([python, "-m", "venv", *afresh, str(VENV)], cwd=ROOT)


def install(extras: str) -> None:
    done = VENV / ("installed-" + hashlib.sha256(extras.encode() + (ROOT / "pyproject.toml").read_bytes()).hexdigest())
    if not done.exists():
        print(f"Installing organiser{extras} in {VENV} ...", file=sys.stderr, flush=True)
        create_venv()
        run("pip", "install", "--quiet", "--editable", f".{extras}")
        done.touch()


def main() -> None:
    if len(sys.argv) < 2 or sys.argv[1] not in TASKS:
        sys.exit(__doc__)
    (extras, commands), options = TASKS[sys.argv[1]], sys.argv[2:]
    if sys.argv[1] == "demo":
        if "--subjects" in options:
            extras = "[vision]"
            options.remove("--subjects")
        else:
            options.append("--no-subjects")  # the tests may have installed the extra
    install(extras)
    for command in commands[:-1]:
        run(*command)
    last = [*commands[-1], *options]
    if os.name != "nt":  # so that signals reach the command itself
        os.chdir(ROOT)
        os.execv(PYTHON, [str(PYTHON), "-m", *last])
    run(*last)


if __name__ == "__main__":
    main()
