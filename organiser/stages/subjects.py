"""Hands photos to the vision stage, which does a few at once. Keys are ids."""

from organiser.errors import OrganiserError, did_you_mean
from organiser.index.subjects import CHANGED_OVER, awaited, described_as_private, wanted
from organiser.library import Library
from organiser.subjects.vocabulary import adjusted, named

_NOT_QUEUED = """SELECT id FROM photos WHERE id IN ?
    AND NOT EXISTS (SELECT * FROM queue WHERE stage = 'vision' AND key = id)"""


def run(library: Library) -> None:
    index, settings = library.index, library.settings
    if not wanted(settings):
        return _rest(library)
    from organiser.index.subject_words import mark_screenshots  # these import NumPy
    from organiser.stages import vision

    index.warn("subjects", _unknown_words(library))
    due = index.backlog("subjects")
    for ids in index.batches("subjects"):
        mark_screenshots(library, ids)
        index.run("DELETE FROM subjects WHERE photo IN ? AND NOT EXISTS (SELECT * FROM photos WHERE id = photo)", ids)
        # An edit to a photo that waits to be read must not wait for that itself.
        fresh = index.column(_NOT_QUEUED, ids)
        index.queue("vision", fresh)
        if due <= vision.AT_ONCE:
            vision.at_once(library, fresh)
    while awaited(library) and vision.advance(library, 0.25):
        index.commit()
    if not index.has_work("vision"):
        index.put(CHANGED_OVER, True)
    elif private := described_as_private(settings):
        cause = index.value("SELECT message FROM warnings WHERE stage = 'vision'").removesuffix(vision.MEANWHILE)
        raise OrganiserError(f"{cause} The private album '{private}' depends on it, so the site is left as it was.")
    return None


def _unknown_words(library: Library) -> list[str]:
    settings, words = library.settings, adjusted(library.settings.add_subjects)
    given = {(name, "remove_subjects") for name in settings.remove_subjects}
    given |= {(name, "not_subjects") for edit in settings.edits for name in edit.not_subjects or ()}
    return [
        f"'{setting}' has '{name}', which is not a subject.{did_you_mean(name, words)}"
        for name, setting in given
        if not named(name, words)
    ]


def _rest(library: Library) -> None:
    """What was found stays stored, and what was withheld stays so."""
    index = library.index
    index.run("DELETE FROM queue WHERE stage IN ('subjects', 'vision')")
    index.run("DELETE FROM warnings WHERE stage IN ('subjects', 'vision')")
    lost = index.get(CHANGED_OVER, bool)
    index.run("DELETE FROM properties WHERE name = ?", CHANGED_OVER)
    if library.settings.subjects and (lost or not index.get("told of subjects", bool)):
        index.put("told of subjects", True)
        library.tally["without vision"] = 1
