"""Prints how many files each folder of a site has, and when it or one of them last changed.

It is run as a script, with the standard library alone, so that it takes no time from the scan of the photos.
"""

import marshal
import os
import sys
import time

CHANGED = "st_mtime_ns" if sys.platform == "win32" else "st_ctime_ns"


def _survey(site: str) -> dict[str, tuple[int, int]]:
    found, waiting = {}, [""]
    while waiting:
        folder = waiting.pop()
        try:
            os.chdir(os.path.join(site, folder))  # short paths are quicker to look up
            times = [getattr(os.stat("."), CHANGED)]
            for entry in os.scandir():
                if not entry.is_dir(follow_symlinks=False):
                    times.append(getattr(entry.stat(), CHANGED))
                elif entry.name[0] != ".":
                    waiting.append(f"{folder}/{entry.name}".lstrip("/"))
        except OSError:
            continue  # the audit looks at what is not reported
        found[folder] = len(times) - 1, max(times)
    return found


if __name__ == "__main__":
    sys.stdout.buffer.write(marshal.dumps((_survey(sys.argv[1]), time.time())))
