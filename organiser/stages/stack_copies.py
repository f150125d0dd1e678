"""Links each photo to its resized copies, and to the files whose names make them versions of it. Keys are ids."""

from collections.abc import Iterator, Mapping
from itertools import batched, compress

from organiser.albums.duplicates import REACH, are_copies
from organiser.albums.stacks import CLOCK_SLIP, COPY, NAMED, Link, time_of
from organiser.features.likeness import OUTLINE_REACH, Print, is_retouched, same_film
from organiser.files import read_if_present
from organiser.index.copies import nearby, outlines_of, versions_of
from organiser.index.database import Index
from organiser.index.stack_links import Shot, replace_links, shots_of
from organiser.library import Library

MOST_CANDIDATES = 200  # which bounds the work where thousands of pictures look alike, as scanned pages do
PAIRS_AT_ONCE = 4000


def run(library: Library) -> None:
    index = library.index
    for ids in index.batches("stack_copies"):
        shots = shots_of(index, ids)
        alike, named = set(_alike(index, shots)), {(min(pair), max(pair)) for pair in versions_of(index, shots)}
        shots |= shots_of(index, {photo for pair in alike | named for photo in pair} - shots.keys())
        links = set(_copies(shots, [pair for pair in alike if shots.keys() >= set(pair)]))
        for one, other in named:
            if one in shots and other in shots and _is_version(library, shots[one], shots[other]):
                links.add((one, other, NAMED))
        replace_links(index, ids, [COPY, NAMED], links)


def _alike(index: Index, shots: Mapping[str, Shot]) -> Iterator[tuple[str, str]]:
    points = outlines_of([Print.of(shot.facts) for shot in shots.values()])
    for (photo, shot), point in zip(shots.items(), points, strict=True):
        for other in nearby(index, point, OUTLINE_REACH if shot.facts.duration else REACH, MOST_CANDIDATES) - {photo}:
            yield min(photo, other), max(photo, other)


def _copies(shots: Mapping[str, Shot], pairs: list[tuple[str, str]]) -> Iterator[Link]:
    pairs = [pair for pair in pairs if _could_be_one(shots[pair[0]], shots[pair[1]])]
    stills = [pair for pair in pairs if not shots[pair[0]].facts.duration]
    for one, other in set(pairs) - set(stills):
        if same_film(Print.of(shots[one].facts), Print.of(shots[other].facts)):
            yield one, other, COPY
    for some in batched(stills, PAIRS_AT_ONCE):
        alike = are_copies([(shots[one].facts, shots[other].facts) for one, other in some])
        yield from ((*pair, COPY) for pair in compress(some, alike))


def _could_be_one(one: Shot, other: Shot) -> bool:
    """A messenger names a smaller copy for when it was sent, so its name's date counts for nothing.

    Among pictures of one size it does count: screenshots may differ in little else.
    """
    same_size = (one.facts.width, one.facts.height) == (other.facts.width, other.facts.height)
    times = [time_of(shot.photo) for shot in (one, other) if not shot.facts.metadata.camera]
    return not (same_size and len(times) == 2 and times[0] and times[1] and times[0] != times[1])


def _is_version(library: Library, one: Shot, other: Shot) -> bool:
    if bool(one.facts.duration) != bool(other.facts.duration):
        return False
    first, second = time_of(one.photo), time_of(other.photo)
    if first and second and abs((first - second).total_seconds()) <= CLOCK_SLIP:
        return True

    def thumbnail(shot: Shot) -> bytes:
        return read_if_present(library.store / shot.photo.thumbnail.partition("/")[2]) or b""

    return is_retouched(one.facts, thumbnail(one), other.facts, thumbnail(other))
