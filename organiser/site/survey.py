"""Looks a site folder over on another core, while the photos are scanned."""

import marshal
import subprocess
import sys
import time
from pathlib import Path

from organiser.site import survey_script

FRESH_SECONDS = 5
HEAD_START_SECONDS = 0.1

Findings = dict[str, tuple[int, int]]


class Survey(subprocess.Popen[bytes]):
    def __init__(self, site: Path) -> None:
        command = [sys.executable, "-IS", str(survey_script.__file__), str(site)]
        super().__init__(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
        self.started = time.monotonic()

    @classmethod
    def of(cls, site: Path, begun: Survey | None) -> Survey:
        """One begun before a wait for the lock may have missed what the lock's holder wrote."""
        return begun if begun and time.monotonic() - begun.started < HEAD_START_SECONDS else cls(site)

    def findings(self) -> Findings:
        said = self.communicate()[0]
        found, ended = ({}, 0) if self.returncode else marshal.loads(said)
        return found if time.time() - ended < FRESH_SECONDS else {}  # or the audit looks at every folder itself

    def __exit__(self, *_: object) -> None:
        self.kill()
        super().__exit__(None, None, None)
