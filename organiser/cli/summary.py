"""What an update did, and how to say it."""

from msgspec import Struct

from organiser.cli.left_out import left_out_notes, misread_notes
from organiser.index.queries import FIRST_PATH
from organiser.library import Library
from organiser.paths import on_disk
from organiser.progress import plural
from organiser.subjects.install import THE_EXTRA

_WITHHELD = """
    SELECT count(*), total(copy), total(waits) FROM (
        SELECT min(own.reason = 'copy') AS copy, min(coalesce(original.lost, own.lost)) AS waits
        FROM catalogue JOIN withheld own ON own.photo = id
        LEFT JOIN withheld original ON own.reason = 'copy' AND original.photo = own.source AND original.reason != 'copy'
        WHERE status != 'shown' AND status = 'withheld' GROUP BY id
    )"""
# Identical files are one photo. All but the first count as copies, unless they are excluded themselves.
_IDENTICAL = """
    SELECT total(min(copies, copies + 1 - (
        SELECT count(*) FROM withheld WHERE withheld.photo = id AND reason = 'excluded' AND NOT lost
    ))) FROM catalogue WHERE copies > 0 AND status = 'withheld'"""
_REASONS = """SELECT DISTINCT reason FROM catalogue JOIN withheld ON withheld.photo = id
    WHERE status != 'shown' AND status = 'withheld' AND reason != 'copy' ORDER BY reason"""
_PAPERWORK = """SELECT reason, count(*) FROM catalogue JOIN withheld ON withheld.photo = id
    WHERE status != 'shown' AND status = 'withheld' AND reason IN ('screenshot', 'document') GROUP BY reason"""
_LEFT_OUT = "FROM files WHERE photo IS NULL AND kind != 'sidecar'"
_REASON_WORDS = {"chosen": "by hand", "unreadable": "sidecar unreadable"}


class Summary(Struct, frozen=True):
    photos: int
    albums: int
    asides: list[str]
    notes: list[str]
    skipped: list[tuple[str, str]]  # path and reason
    warnings: list[str]
    doubts: list[str]  # said with the warnings, but no fault for --strict
    decoded: int
    written: int
    removed: int

    def complaints(self) -> list[str]:
        return [f"Skipped {path}: {reason}" for path, reason in self.skipped] + self.warnings

    def lines(self, seconds: float) -> list[str]:
        work = f"{self.decoded:,} decoded, {plural(self.written, 'file')} written, {self.removed:,} removed"
        done = work if self.decoded or self.written or self.removed else "nothing changed"
        first = f"{plural(self.photos, 'photo')} in {plural(self.albums, 'album')}: {done} ({seconds:.1f} s)."
        return [first, *["; ".join(self.asides) + "."] * bool(self.asides), *self.notes]


def summarise(library: Library) -> Summary:
    own, index = library.index, library.source.index
    hidden = dict(own.rows("SELECT status, count(*) FROM catalogue WHERE status != 'shown' GROUP BY status"))
    withheld, copies, waiting = map(int, index.rows(_WITHHELD)[0])
    reasons = ", ".join(_REASON_WORDS.get(reason, reason) for reason in index.column(_REASONS))
    skipped = _skipped(library.source)
    identical = int(own.value("SELECT total(copies) FROM catalogue WHERE copies > 0 AND status = 'shown'"))
    asides = [
        (identical, "identical copy", "identical copies", "shown once"),
        (own.value("SELECT count(*) FROM stacks WHERE rank > 0"), "photo", "", "in stacks, under a better one"),
        (withheld - copies, "photo", "", f"withheld ({reasons})"),
        (hidden.get("private"), "photo", "", "kept for the targets that name a private album"),
        (len(skipped), "file", "", "skipped"),
    ]
    notes = [
        f"Skipped {on_disk(path)}, which is another app's library. "
        "To show its photos, export them from that app to a folder."
        for path in index.column("SELECT path FROM folders WHERE (linked OR package OR problem NOT NULL) AND package")
    ]
    notes += left_out_notes(library.source)
    if copies := copies + int(index.value(_IDENTICAL)):
        notes.append(
            f"{plural(copies, 'copy', 'copies')} of withheld photos {'is' if copies == 1 else 'are'} withheld too. "
            "If an 'exclude' pattern is only for a backup or for masters, move it to 'ignore'."
        )
    if waiting:
        notes.append(
            f"{plural(waiting, 'photo')} {'stays' if waiting == 1 else 'stay'} withheld although what marked "
            f"{'it' if waiting == 1 else 'them'} has moved or gone. "
            "'organiser withheld' lists them, and --reveal shows them."
        )
    if paperwork := index.rows(_PAPERWORK):
        counts = " and ".join(plural(count, kind) for kind, count in paperwork)
        settings = " or ".join(f"'show_{kind}s: true'" for kind, _ in paperwork)
        notes.append(f"To show the {counts}, pick them for an album, or set {settings}.")
    if library.source.tally["without vision"]:
        notes.append(f"Albums go by colour. With {THE_EXTRA}, albums and search know what is in each picture.")
    stray = index.column(f"SELECT path {_LEFT_OUT} AND kind = 'settings' AND folder != ''")
    return Summary(
        photos=own.value("SELECT count(*) FROM catalogue") - sum(hidden.values()),
        albums=own.value("SELECT count(*) FROM albums JOIN lists USING (folder) WHERE listing NOT NULL"),
        asides=[f"{plural(count, one, many)} {what}" for count, one, many, what in asides if count],
        notes=notes,
        skipped=skipped,
        warnings=index.column("SELECT message FROM warnings")
        + [
            f"The settings in {on_disk(path)} are not in use. To use them, name the file with --config."
            for path in stray
            if str(library.settings.file) != library.file(path)
        ],
        doubts=list(misread_notes(library)),
        **{name: library.tally[name] for name in ("decoded", "written", "removed")},
    )


def _skipped(library: Library) -> list[tuple[str, str]]:
    """What is wrong with something that the user has excluded is no news."""
    files = library.index.rows(
        """SELECT path, problem || iif(kind = 'sidecar', '. Its photo is withheld, since it may have been rejected', '')
        FROM files WHERE problem NOT NULL AND NOT missing
        AND (kind != 'sidecar' OR path IN (SELECT other FROM companions WHERE other = files.path))"""
    )
    files += library.index.rows(
        f"""SELECT {FIRST_PATH}, problem || '. Only a still of it is shown'
        FROM videos JOIN catalogue ON id = videos.photo WHERE problem NOT NULL AND status != 'withheld'"""
    )
    folders = library.index.rows(
        """SELECT path, problem FROM folders WHERE (linked OR package OR problem NOT NULL)
        AND problem NOT LIKE '%mount point'"""
    )
    return sorted(
        (on_disk(path), reason)
        for rows, ending in ((files, ""), (folders, "/"))
        for path, reason in rows
        if not library.excluded.match(path + ending)
    )
