"""What the user can decide about albums, events and single photos."""

from collections.abc import Sequence
from datetime import date
from itertools import compress, count
from operator import ne
from typing import Annotated, Literal

from msgspec import Meta, Struct
from msgspec.structs import asdict, replace

from organiser.settings.places import EventChoice
from organiser.slugs import slug

Sort = Literal["", "fit", "oldest", "newest", "name", "rating"]


class AlbumChoice(Struct, frozen=True):
    """An album by example or by hand, or changes to the automatic album that holds the photo `containing`."""

    title: str = ""
    slug: str = ""  # of an album of the user's own, in place of the one that its title would give
    description: str = ""
    sort: Sort = ""
    about: str = ""
    examples: tuple[str, ...] = ()
    reach: Annotated[float, Meta(ge=0.1, le=3)] = 1.0
    containing: str = ""
    by: Literal["", "colour"] = ""  # the photo's colour album, though it has one by subject too
    hide: bool = False
    private: bool = False
    cover: str = ""
    include: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if self.containing and self.examples:
            raise ValueError("an album has either 'examples' or 'containing', not both")
        if not (self.containing or self.slug or (self.title and (self.learns or self.include))):
            raise ValueError(
                "give a 'title' and 'examples' for a new album, "
                "or 'containing: PHOTO' to change the automatic album that holds that photo"
            )

    @property
    def key(self) -> str:
        return self.containing + " by colour" * bool(self.by) if self.containing else slug(self.slug or self.title)

    @property
    def learns(self) -> bool:
        return bool(self.examples or self.about)

    def blank(self) -> AlbumChoice:
        """An entry for the same album that says nothing."""
        return AlbumChoice(containing=self.containing, by=self.by) if self.containing else AlbumChoice(slug=self.key)

    @property
    def photos(self) -> list[str]:
        return list(filter(None, (self.containing, self.cover, *self.examples, *self.include, *self.exclude)))


class Edit(Struct, frozen=True, omit_defaults=True):
    """Changes to one photo. None leaves a field as the file has it."""

    photo: str
    title: str | None = None
    caption: str | None = None
    keywords: tuple[str, ...] | None = None
    rating: Annotated[int, Meta(ge=0, le=5)] | None = None
    taken: str | None = None
    rotate: Annotated[int, Meta(ge=-270, le=360)] | None = None  # degrees clockwise
    withhold: bool | None = None
    not_subjects: tuple[str, ...] | None = None
    pick: bool | None = None  # true shows it for its stack, and false keeps it out of any stack

    def __post_init__(self) -> None:
        from organiser.media.metadata.dates import parse_date

        if self.rotate and self.rotate % 90:
            raise ValueError(f"'rotate' must be 90, 180 or 270 degrees clockwise, not {self.rotate}")
        if self.taken and not parse_date(self.taken):
            raise ValueError(f"'taken' must be a date such as 1975-06-14 12:00, 1975-06 or 1975, not '{self.taken}'")

    @property
    def key(self) -> str:
        return self.photo

    def blank(self) -> Edit:
        return Edit(self.photo)


Choice = AlbumChoice | Edit | EventChoice


class Choices(Struct, frozen=True):
    """All that the choices file can hold. The settings have the same fields."""

    albums: tuple[AlbumChoice, ...] = ()
    edits: tuple[Edit, ...] = ()
    events: tuple[EventChoice, ...] = ()

    @classmethod
    def of(cls, settings: object) -> Choices:
        return cls(*(getattr(settings, name) for name in cls.__struct_fields__))


def merged(typed: Choices, later: Choices) -> Choices:
    """The choices file adds to organiser.yaml and overrules it, but never frees what that keeps private."""
    albums, places = list(typed.albums), {album.key: at for at, album in reversed(list(enumerate(typed.albums)))}
    for album in later.albums:
        if album.key in places:
            albums[places[album.key]] = merged_album(albums[places[album.key]], album)
        else:
            albums.append(album)
    withheld = [Edit(edit.photo, withhold=True) for edit in typed.edits if edit.withhold and later.edits]
    spans = [event for event in later.events if event.start]
    events = [event for event in typed.events if not any(overlaps(event, *span.days()) for span in spans)]
    return Choices(tuple(albums), (*typed.edits, *later.edits, *withheld), (*events, *later.events))


def overlaps(event: EventChoice, first: date, last: date) -> bool:
    start, end = event.days()
    return start <= last and first <= end


def differing(old: Sequence[Choice], new: Sequence[Choice]) -> tuple[slice, slice]:
    """Of each, what lies between the start and the end that they share. An edit need look at no more of a long file."""
    most = min(len(old), len(new))
    start = next(compress(count(), map(ne, old, new, strict=False)), most)
    end = min(most - start, next(compress(count(), map(ne, reversed(old), reversed(new), strict=False)), most))
    return slice(start, len(old) - end), slice(start, len(new) - end)


def merged_album(typed: AlbumChoice, later: AlbumChoice) -> AlbumChoice:
    def joined(first: tuple[str, ...], second: tuple[str, ...], without: tuple[str, ...]) -> tuple[str, ...]:
        dropped = set(without)
        return tuple(dict.fromkeys([*first, *(name for name in second if name not in dropped)]))

    unsaid = asdict(later.blank())
    said = {name: value for name, value in asdict(later).items() if value != unsaid[name]} | {
        "slug": unsaid["slug"],
        "examples": joined(later.examples, typed.examples, later.exclude),
        "include": joined(later.include, typed.include, later.exclude),
        "exclude": joined(later.exclude, typed.exclude, later.include + later.examples),
    }
    return replace(typed, **said)
