"""The job. A first build, a later one and the watcher all run `update`."""

import sys
from collections.abc import Callable, Collection, Sequence
from contextlib import nullcontext
from importlib import import_module
from typing import NamedTuple

from organiser import __version__
from organiser.files import digest_of
from organiser.index import subjects
from organiser.library import Library
from organiser.site.survey import Survey
from organiser.stages import audit, emptiness, inputs, scan
from organiser.stages.inputs import language_and, settings


class Stage(NamedTuple):
    """Its code is `run` in the module of that name in `stages`, which is imported only when it has work."""

    name: str
    everything: str  # finds all its keys, which are queued when what it depends on changes
    depends_on: Callable[[Library], object] = lambda _: None
    site_only: bool = False  # a report does not wait for it

    @property
    def module(self) -> str:
        return f"organiser.stages.{self.name}"


# From files to photos. A key whose fault may pass stays queued, so these run once in an update.
FINDING = (
    Stage("pair", inputs.FILES, inputs.readers),  # sidecars, RAW twins and edited versions
    Stage("ingest", inputs.UNREAD, inputs.decoders),  # decodes what is new, and names it
    Stage("remove", inputs.MISSING),  # tells a deletion from a drive that is away
)
CHECKING = (
    Stage("patterns", inputs.PATHS, settings("exclude", "ignore")),
    Stage("references", inputs.ONCE, inputs.choices),  # finds the photos that the settings name
    Stage("develop", inputs.PHOTOS, inputs.renditions),  # makes again what is out of date
)
# From here on a stage may queue work for an earlier one, as when an album turns out to be private.
JUDGING = (
    Stage("subjects", inputs.READ, inputs.vocabulary),  # or leaves them to the slow stage
    Stage("paperwork", inputs.PAPERWORK, inputs.albums),
    Stage("live", inputs.PHOTOS),  # finds the clip of each Live Photo
    Stage("outline", inputs.KNOWN),  # files each photo by its looks, to find its copies by
    Stage("withhold", inputs.KNOWN, settings("exclude", "file", "show_screenshots", "show_documents")),
    Stage("catalogue", inputs.KNOWN, inputs.what_is_told),  # puts a photo together from file, sidecars and edits
    Stage("stack_copies", inputs.LINKED),  # links copies, edits and RAW twins
    Stage("stack_moments", inputs.TIMES),  # links the frames of bursts
)
COMPARING = (
    Stage("stack", inputs.STACKED),
    Stage("neighbours", inputs.COMPARED, settings("descriptor", "codebook")),  # by colour
    Stage("blend", inputs.COMPARED, subjects.leading),  # by colour and subject
)
GROUPING = (
    Stage("albums", inputs.GROUPED, settings("method", "album_detail", "fuzzy")),
    Stage("subject_albums", inputs.GROUPED, inputs.subjects_in_use),
    Stage("choices", inputs.ONCE, inputs.subjects_in_use),  # applies the user's choices to the albums
    Stage("names", inputs.ONCE),  # takes back the names that no photo has any longer
)
LISTING = (
    Stage("days", inputs.DAYS),
    Stage("events", inputs.ONCE, language_and("events")),
    Stage("lists", inputs.LISTED, inputs.sort_order),  # which lists each photo is in, and where
    Stage("pages", inputs.LISTS, language_and("home", "photo_page")),
)
WRITING = (
    Stage("search", inputs.FINDABLE, language_and("photo_page")),
    Stage("upgrade", inputs.NONE),  # forwards the addresses of a site in an older layout
    Stage("render", inputs.ONCE, inputs.site),
    Stage("downloads", inputs.CATALOGUE, settings("downloads", "photo_page")),
    Stage("prune", inputs.NONE),
)
SELECT = Stage("select", inputs.NONE)  # for part of a library, in place of all that comes before COMPARING
TIDY = Stage("tidy", inputs.ONCE)  # deletes the renditions that no photo has
# These take long, so the site does not wait for them. Each has `advance(library, wait)` in place of `run`.
SLOW = (
    Stage("vision", inputs.NONE),
    Stage("transcode", inputs.MOVING, settings("video_size", "video_megabytes"), site_only=True),
)


def update(
    library: Library, paths: Collection[str] | None = None, *, last: str = "", survey: Survey | None = None
) -> None:
    """Bring the index, and the site if there is a theme, in line with the photos and the settings.

    It looks at `paths` alone if they are given, and goes no further than the stage `last`.
    A `survey` of the site may be under way already.
    """
    index, consent = library.index, library.consent
    with Survey.of(library.folders.site, survey) if library.theme and paths is None else nullcontext() as survey:
        if library.selection:  # it takes its photos and albums from the whole library
            update(library.source, paths)
            import_module(SELECT.module).run(library)
            stages = [*COMPARING, *LISTING]
        else:
            scan.run(library, paths)
            _run_each(FINDING, library)
            if not consent.allow_removal:
                emptiness.check(library)
            index.queue("references", [""] * index.has_work("develop"))  # a name may now mean another file, or none
            _run_each(CHECKING, library)
            index.queue("withhold", [""] * consent.reveal)
            index.queue("neighbours albums subject_albums", [""] * consent.regroup)
            index.queue("subjects", [""] * (subjects.awaited(library) and index.has_work("vision")))
            stages = [*JUDGING, *COMPARING, *GROUPING, *LISTING, TIDY]
        _run_until_done(stages[: [stage.name for stage in stages].index(last) + 1] if last else stages, library)
        if not library.theme:
            return
        with audit.auditing(library, survey) if survey else nullcontext():
            _run_each(WRITING, library)

    if damaged := index.take("mend"):  # renditions, which the develop stage will make again
        index.queue("render", damaged)
        index.commit()
        if paths != ():
            update(library.without_consent(), ())


def advance(library: Library, wait: float, stages: Sequence[Stage] = SLOW) -> bool:
    """Start and collect slow work, waiting that many seconds at most. Returns whether any is left."""
    busy = False
    for stage in stages:
        _queue_if_changed(stage, library)
        if library.index.has_work(stage.name) or stage.module in sys.modules:  # one that has run may need winding up
            busy |= import_module(stage.module).advance(library, wait)
        library.index.commit()
    return busy


def complete(library: Library, *, last: str = "", survey: Survey | None = None) -> None:
    """An update, then all the slow work, then what follows from that."""
    update(library.waiting(), last=last, survey=survey)
    index = library.source.index
    stages = [stage for stage in SLOW if library.theme or not stage.site_only]
    for stage in stages:
        _queue_if_changed(stage, library.source)
    index.commit()
    changes = index.total_changes
    while advance(library.source, 1, stages):
        pass
    if index.total_changes != changes:
        update(library.without_consent(), last=last)


def _run_each(stages: Sequence[Stage], library: Library) -> None:
    for stage in stages:
        _queue_if_changed(stage, library)
        if library.index.has_work(stage.name):
            import_module(stage.module).run(library)
        library.index.commit()


def _run_until_done(stages: Sequence[Stage], library: Library) -> None:
    for count in range(len(stages)):
        while earlier := next((stage for stage in stages[:count] if library.index.has_work(stage.name)), None):
            _run_each([earlier], library)
        _run_each(stages[count : count + 1], library)


def _queue_if_changed(stage: Stage, library: Library) -> None:
    index = library.index
    version = digest_of(ascii((__version__, stage.depends_on(library))).encode())
    if version != index.value("SELECT version FROM versions WHERE stage = ?", stage.name):
        index.queue_found(stage.name, stage.everything)
        index.run("REPLACE INTO versions VALUES (?, ?)", stage.name, version)
