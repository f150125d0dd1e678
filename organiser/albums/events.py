"""What a day's photos tell of an event, and what an event could be called."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import date
from typing import NamedTuple

from organiser.albums.labels import MOST, labels_of, named_folders, tidied
from organiser.albums.trips import Day
from organiser.photo import Photo
from organiser.records import Place, Position
from organiser.subjects.vocabulary import subject

DAY = 86400
EVENING, SMALL_HOURS = 6 * 3600, 4 * 3600  # before and after midnight
_LOCATED, _COVERED = 0.1, 0.75  # the share of photos that must have a place, and that a name must be true of
_DOINGS = "occasions", "activities"  # sets of subjects that say what went on
_MANNERS, _BACKDROPS = ("views", "paperwork"), ("sky", "cloud", "water")  # sets, and words, that say nothing of it


class Summary(NamedTuple):
    day: Day
    labels: list[tuple[str, int, int]]  # with how many photos have each, and its best rank
    places: list[tuple[Place, int]]  # those that the site may tell
    subjects: dict[str, int]


class Name(NamedTuple):
    text: str
    kind: str  # folder, keyword, place or subject
    source: str  # tells namesakes from others: a folder's path, or else the text


def day_number(day: date) -> int:
    return day.toordinal() - 1


def photos_of_day(number: int, photos: Sequence[Photo]) -> list[Photo]:
    """Given those from the evening before to the small hours after. An evening's photos run on past midnight."""
    timed = [photo.seconds for photo in photos if photo.metadata.precision == "time"]
    start, end = (
        midnight + SMALL_HOURS * any(midnight - EVENING <= seconds < midnight for seconds in timed)
        for midnight in (number * DAY, (number + 1) * DAY)
    )
    return [
        photo
        for photo in photos
        if (photo.metadata.precision == "time" and start <= photo.seconds < end)
        or (photo.metadata.precision == "day" and photo.seconds // DAY == number)
    ]


def summarise(number: int, photos: Sequence[Photo], positions: Sequence[Position] = ()) -> Summary:
    """Both are in time order."""
    folders, labels, ranks = Counter[str](), Counter[str](), dict[str, int]()
    for photo in photos:
        folders.update(named_folders(photo.folders))
        for rank, label in enumerate(labels_of(photo)):
            labels[label] += 1
            ranks[label] = min(rank, ranks.get(label, rank))
    nameless = sorted({folder for photo in photos for folder in photo.folders} - {"", *folders})
    middle = positions[len(positions) // 2] if positions else None
    return Summary(
        Day(number, len(photos), photos[0].seconds, photos[-1].seconds, folders, middle, nameless),
        [(label, count, ranks[label]) for label, count in labels.items()],
        list(Counter(photo.place for photo in photos if photo.place).items()),
        Counter(word for photo in photos for word in photo.subjects),
    )


def names_of(days: Sequence[Summary], country: Callable[[Place], str], translate: Callable[[str], str]) -> list[Name]:
    """The best first: the user's own words, then where it was, then what its photos show."""
    photos = sum(each.day.photos for each in days)
    where = _where([pair for each in days for pair in each.places], photos, country)
    what = _what(_totals(pair for each in days for pair in each.subjects.items()), photos)
    others = {"place": where, "subject": what and translate(subject(what).title)}
    return [*_labels(days, photos), *(Name(text, kind, text) for kind, text in others.items() if text)]


def _labels(days: Sequence[Summary], photos: int) -> Iterator[Name]:
    counts = _totals((label, count) for each in days for label, count, _ in each.labels)
    ranked = sorted((-counts[label], rank, label) for each in days for label, _, rank in each.labels)
    folders = _totals(pair for each in days for pair in each.day.folders.items())
    for label in dict.fromkeys(label for _, _, label in ranked if counts[label] >= MOST * photos):
        paths = [
            path for path in folders if folders[path] >= MOST * photos and tidied(path.rpartition("/")[2]) == label
        ]
        yield Name(label, "folder", min(paths)) if paths else Name(label, "keyword", label)


def _where(places: Sequence[tuple[Place, int]], photos: int, country: Callable[[Place], str]) -> str:
    """One or two towns, a region, or up to three countries: the first that covers most of the photos with a place."""
    located = sum(count for _, count in places)
    if located < _LOCATED * photos:
        return ""
    for name_of, most in (lambda at: at.town, 2), (lambda at: at.region, 1), (country, 3):
        counts = _totals((name_of(place), count) for place, count in places if name_of(place))
        for top in (dict(counts.most_common(number)) for number in range(1, most + 1)):
            if sum(top.values()) >= _COVERED * located:
                *names, last = (name for name in counts if name in top)  # in the order of the journey
                return f"{', '.join(names)} & {last}" if names else last
    return ""


def _what(counts: Counter[str], photos: int) -> str:
    """Of the subjects that most photos have, the narrowest. A wedding is one even where it is not in view."""
    subjects = map(subject, sorted(counts))
    shared = [each for each in subjects if counts[each.word] >= (MOST if each.rivals in _DOINGS else _COVERED) * photos]
    telling = [each for each in shared if each.rivals not in _MANNERS and each.word not in _BACKDROPS]
    narrowest = [each for each in telling if not any(each.word in other.broader for other in telling)]
    best = max(narrowest, key=lambda each: (each.rivals in _DOINGS, counts[each.word]), default=None)
    return best.word if best else ""


def _totals[T](pairs: Iterable[tuple[T, int]]) -> Counter[T]:
    totals = Counter[T]()
    for key, count in pairs:
        totals[key] += count
    return totals
