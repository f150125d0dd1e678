"""Lints the JavaScript with Oxlint, which needs Node.js 26:  python -m tools.lint_scripts

A theme's scripts are checked as they are published, since those in one folder share their names only once joined.
Those of the password's pages are checked one by one, and so not for their names.
"""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from organiser.settings import Settings
from organiser.site.theme import Theme

TOOLS = Path(__file__).resolve().parent


def main() -> int:
    if not (npx := shutil.which("npx")):
        sys.exit("Linting the scripts needs Node.js 26, with npx on the PATH.")
    with tempfile.TemporaryDirectory() as folder:
        for name, data in Theme(Settings()).assets.items():
            if name.endswith(".js"):
                Path(folder, name).write_bytes(data)
        shutil.copytree(TOOLS.parent / "templates/password", Path(folder, "password"))
        options = ["--config", str(TOOLS / "oxlint.json"), "--deny-warnings"]
        return subprocess.call([npx, "--yes", "oxlint@1.101", *options, folder, str(TOOLS.parent / "organiser")])


if __name__ == "__main__":
    sys.exit(main())
