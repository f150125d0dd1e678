"""Looks the site folder over, and queues what is missing, damaged or left over. It reads only files that changed."""

import os
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from msgspec import DecodeError, json

from organiser.errors import OrganiserError
from organiser.files import PARTIAL_SUFFIX, digest_of_file, read_if_present
from organiser.index.database import Index
from organiser.library import Library
from organiser.site.folder import LEDGER, MARK, PARTS, SiteFolder, open_site, part_of
from organiser.site.survey import Findings, Survey
from organiser.site.survey_script import CHANGED

FORMAT_1_LEDGER = ".organiser-ledger"


@contextmanager
def auditing(library: Library, survey: Survey) -> Iterator[None]:
    """What is written within is taken to be sound."""
    index, folder = library.index, library.folders.site
    checked = index.get("site checked", int) or 0
    if index.get("site", bytes) != os.fsencode(folder) or not (folder / MARK).exists():
        index.run("DELETE FROM outputs")
        index.put("site", os.fsencode(folder))
        index.queue("render", [""])
        checked = 0
    latest = checked
    if (folder / MARK).exists():
        with open_site(folder) as site:
            _read_format_1_ledger(index, site)
            latest = max(_check_ledger(index, site, checked), _check_files(index, site, checked, survey.findings()))
    index.commit()
    changes = index.total_changes
    yield
    if index.total_changes != changes and library.tally["written"] + library.tally["removed"]:
        os.utime(folder / MARK)  # to read the time by the file system's own clock
        latest = getattr(os.stat(folder / MARK), CHANGED)
    index.put("site checked", max(latest, checked))
    index.commit()


def _check_files(index: Index, site: SiteFolder, checked: int, found: Findings) -> int:
    """Returns when the last of them changed."""
    latest, bad = 0, []
    for folder, recorded in index.rows("SELECT folder, count(*) FROM outputs GROUP BY folder"):
        present, last_change = found.get(folder, (0, 0))
        if present >= recorded and last_change <= checked:
            continue
        latest = max(latest, last_change)
        missing, changed = set(index.column("SELECT name FROM outputs WHERE folder = ?", folder)), []
        with suppress(FileNotFoundError, NotADirectoryError), os.scandir(site.prefix + folder) as entries:
            for entry in entries:
                if entry.name in missing:
                    if (when := getattr(entry.stat(), CHANGED)) > checked:
                        changed.append(entry.name)
                        latest = max(latest, when)
                    missing.remove(entry.name)
                elif entry.name.endswith(PARTIAL_SUFFIX):
                    os.unlink(entry)
        if changed:
            for name, digest in index.run(
                "SELECT name, digest FROM outputs WHERE folder = ? AND name IN ?", folder, changed
            ):
                if digest_of_file(f"{site.prefix}{folder}/{name}") != digest:
                    missing.add(name)
        bad += [f"{folder}/{name}".lstrip("/") for name in missing]
    forget(index, bad)
    return latest


def forget(index: Index, paths: list[str]) -> None:
    """These files will be made again, whatever the index recorded of them."""
    index.executemany(
        "DELETE FROM outputs WHERE (folder, name) = (?, ?)", [path.rpartition("/")[::2] for path in paths]
    )
    index.queue("render", paths)


def _check_ledger(index: Index, site: SiteFolder, checked: int) -> int:
    """After a kill, a power cut or another index's build, the ledger and the index may each lack files."""
    ledger = site.folder / LEDGER
    latest = max(getattr(os.stat(each), CHANGED) for each in [ledger, *ledger.iterdir()]) if ledger.is_dir() else 0
    if 0 < latest <= checked:
        return latest
    for file in ledger.glob("*" + PARTIAL_SUFFIX):
        file.unlink()
    folders = defaultdict(list)
    for folder in index.column("SELECT DISTINCT folder FROM outputs"):
        folders[part_of(folder)].append(folder)
    for part in range(PARTS):
        recorded = set(
            index.column("SELECT ltrim(folder || '/' || name, '/') FROM outputs WHERE folder IN ?", folders[part])
        )
        listed = site.listed(part)
        index.queue("render", listed - recorded)
        site.claim(recorded - listed, known_to_be_ours=True)
    return int(latest)


def _read_format_1_ledger(index: Index, site: SiteFolder) -> None:
    if (content := read_if_present(file := site.folder / FORMAT_1_LEDGER)) is None:
        return
    try:
        paths = json.decode(content, type=dict[str, int])
    except DecodeError:
        raise OrganiserError(
            f"{file} is damaged, so the organiser cannot tell which files are its own. "
            "Delete the site folder and build again; no photo will be decoded again."
        ) from None
    site.claim(paths, known_to_be_ours=True)
    index.queue("upgrade", [path for path in paths if path.endswith(".html") and not path.startswith("photos/")])
    index.commit()
    for leftover in [*site.folder.rglob("*" + PARTIAL_SUFFIX), file]:
        leftover.unlink()
