"""Applies the user's choices to the albums. Keys are the ids of photos that have changed, or ""."""

from collections.abc import Collection, Iterable, Mapping
from itertools import chain, count, islice
from typing import NamedTuple

from msgspec import json
from msgspec.structs import replace

from organiser import urls
from organiser.albums.colour_names import album_palette
from organiser.albums.names import Name, names_for
from organiser.errors import WrongCall
from organiser.index.albums import SHOWN_MEMBERS, album_containing, identities_in, palettes_of, space_of
from organiser.index.database import Index
from organiser.index.queries import BLEND, COLOUR, albums_by_folder
from organiser.index.subjects import leading, wanted, will_lead
from organiser.library import Library
from organiser.photo import Album
from organiser.settings.choices import AlbumChoice
from organiser.slugs import slug
from organiser.stages import private
from organiser.subjects.install import THE_EXTRA
from organiser.subjects.vocabulary import subject

CORE = 0.5


class Override(NamedTuple):
    degree: float
    core: bool
    place: int | None = None


Overrides = dict[str, Override]  # by photo


def run(library: Library) -> None:
    index, needs_them = library.index, any(choice.learns or choice.private for choice in library.settings.albums)
    changed = set(index.take("choices") if needs_them else ())
    index.clear("choices")
    albums = _automatic(index, BLEND if leading(library) else COLOUR)
    overrides: dict[str, Overrides] = {}
    chosen: list[tuple[AlbumChoice, str]] = []
    for place, choice in enumerate(library.settings.albums):
        query = """SELECT name, id FROM bindings JOIN catalogue ON id = bindings.photo
            WHERE choice = ? AND status != 'withheld'"""
        found = dict(index.rows(query, choice.key))
        if not choice.containing:
            folder = urls.album_folder(slug(choice.slug or choice.title, _own_slugs(albums)), automatic=False)
            albums[folder] = Album(folder, choice.title, place=place, choice=choice.key)
            overrides[folder] = _learnt(library, choice, found, changed)
        elif (folder := _anchored(library, choice, found.get(choice.containing))) not in albums:
            continue
        albums[folder] = _adjusted(index, albums[folder], overrides.setdefault(folder, {}), choice, found)
        chosen.append((choice, folder))
    names = [choice.key for choice in library.settings.albums]
    index.run("DELETE FROM anchors WHERE name NOT IN ?", names)
    keys = [f"learnt {choice.key}" for choice in library.settings.albums if choice.learns]
    index.run("DELETE FROM properties WHERE name BETWEEN 'learnt ' AND 'learnt!' AND name NOT IN ?", keys)
    unread = [each for each in library.settings.albums if each.about and not wanted(library.settings)]
    index.warn("choices", [*_clashes(chosen), *map(_needs_subjects, unread)])
    store(index, albums, overrides.items())
    private.follow(library, [(choice, folder) for choice, folder in chosen if choice.private], changed)


def store(index: Index, albums: Mapping[str, Album], overrides: Iterable[tuple[str, Overrides]]) -> None:
    """Replaces all albums and overrides. An album with no palette gets that of its overrides."""
    known, albums, given = albums_by_folder(index), dict(albums), set()
    for folder, chosen in overrides:
        given.add(folder)
        changed = _store_overrides(index, folder, chosen)
        if not albums[folder].palette and (core := sorted(photo for photo, each in chosen.items() if each.core)):
            palette = (
                album_palette(palettes_of(index, core)) if changed or folder not in known else known[folder].palette
            )
            albums[folder] = replace(albums[folder], palette=palette)
    for folder in known.keys() - given:
        _store_overrides(index, folder, {})
    differing = {folder for folder in known.keys() | albums.keys() if known.get(folder) != albums.get(folder)}
    index.run("DELETE FROM albums WHERE folder IN ?", differing)
    index.executemany(
        "INSERT INTO albums VALUES (?, ?)", [(f, json.encode(albums[f])) for f in differing & albums.keys()]
    )
    index.queue("pages", differing)
    resorted = [each for each in differing & known.keys() & albums.keys() if known[each].sort != albums[each].sort]
    index.queue_found("lists", "SELECT item FROM items WHERE list IN ?", resorted)


def _store_overrides(index: Index, folder: str, wanted: Overrides) -> bool:
    known = set(index.run("SELECT photo, degree, core, place FROM overrides WHERE album = ?", folder))
    if changed := {row[0] for row in known ^ {(photo, *each) for photo, each in wanted.items()}}:
        index.run("DELETE FROM overrides WHERE album = ? AND photo IN ?", folder, changed)
        rows = [(folder, photo, *wanted[photo]) for photo in changed & wanted.keys()]
        index.executemany("INSERT INTO overrides VALUES (?, ?, ?, ?, ?)", rows)
        index.queue("lists", changed)
    return bool(changed)


def _automatic(index: Index, leading_space: str) -> dict[str, Album]:
    albums, taken = {}, set[str]()
    for folder, ((_, word), palette, related) in identities_in(index, BLEND).items() if leading_space == BLEND else ():
        title = subject(word).title
        albums[folder] = Album(folder, title, palette, related, subject=title, hidden=_is_false(index, folder, word))
    for folder, (name, palette, related) in sorted(
        identities_in(index, COLOUR).items(), key=lambda each: each[1].name.label
    ):
        if leading_space == BLEND:  # beside albums of subjects, these are for colour alone
            name = next(
                each
                for each in (Name("", name.name), *islice(names_for([palette], ""), 99))
                if each.name not in {"", *taken}
            )
            taken.add(name.name)
        albums[folder] = Album(folder, name.title, palette, related, label=name.label, colours=name.name)
    return albums


def _is_false(index: Index, folder: str, word: str) -> bool:
    """Whether every photo that has its word has gone or is private, so that the name would only give them away."""
    shown = f"SELECT 1 {SHOWN_MEMBERS}"
    having = f"{shown} AND ? IN (SELECT key FROM json_each(CAST(catalogue.photo AS TEXT), '$.subjects'))"
    return bool(word and not index.value(f"{having} LIMIT 1", folder, word) and index.value(f"{shown} LIMIT 1", folder))


def _own_slugs(albums: Mapping[str, Album]) -> set[str]:
    return {album.slug for album in albums.values() if not album.automatic}


def _ids(found: Mapping[str, str], names: Iterable[str]) -> list[str]:
    return list({found[name]: None for name in names if name in found})


def _anchored(library: Library, choice: AlbumChoice, photo: str | None) -> str:
    """Its album, which is noted for when the photo has gone, unless it only stands in for one by subject."""
    index = library.index
    folder = album_containing(index, choice, photo)
    known = index.value("SELECT album FROM anchors WHERE name = ?", choice.key)
    by_subject = space_of(index, known) == BLEND if space_of(index, known) else will_lead(library.settings)
    if folder and folder != known and (choice.by or not by_subject or space_of(index, folder) == BLEND):
        index.run("REPLACE INTO anchors VALUES (?, ?)", choice.key, folder)
    return folder


def _learnt(library: Library, choice: AlbumChoice, found: Mapping[str, str], changed: Collection[str]) -> Overrides:
    if choice.about and choice.private and not wanted(library.settings):
        raise WrongCall(f"{_needs_subjects(choice)} It is private, so its new photos would be published without them.")
    if not choice.learns:
        return {}
    from organiser.stages.examples import degrees_for

    degrees = degrees_for(library, choice, _ids(found, choice.examples), _ids(found, choice.exclude), changed)
    return {photo: Override(degree, degree >= CORE) for photo, degree in degrees.items()}


def _needs_subjects(choice: AlbumChoice) -> str:
    return f"The album '{choice.title or choice.key}' has 'about', which needs {THE_EXTRA}, with subjects on."


def _adjusted(index: Index, album: Album, overrides: Overrides, choice: AlbumChoice, found: Mapping[str, str]) -> Album:
    cover, forced_in = found.get(choice.cover, album.cover), _ids(found, choice.include)
    is_member = "SELECT 1 FROM members WHERE photo = ? AND list = ?"
    if cover and cover not in (*forced_in, *overrides) and not index.value(is_member, cover, album.folder):
        forced_in.append(cover)
    overrides |= {photo: Override(1.0, True, place) for photo, place in _places(index, album.folder, forced_in)}
    overrides |= dict.fromkeys(forced_out := _ids(found, choice.exclude), Override(0.0, False))
    return replace(
        album,
        title=choice.title or album.title,
        label="" if choice.title else album.label,
        colours="" if choice.title else album.colours,
        description=choice.description or album.description,
        sort=choice.sort or album.sort,
        cover="" if cover in forced_out else cover,
        hidden=album.hidden or choice.hide,
        private=album.private or choice.private,
        choice=choice.key,
    )


def _places(index: Index, folder: str, ids: list[str]) -> Iterable[tuple[str, int]]:
    """The numbers that these photos had are used again, so that one which leaves does not move all the rest."""
    query = "SELECT DISTINCT place FROM overrides WHERE album = ? AND photo IN ? AND place NOT NULL ORDER BY 1"
    used = index.column(query, folder, ids)
    return zip(ids, chain(used, count(max(used, default=-1) + 1)), strict=False)


def _clashes(chosen: list[tuple[AlbumChoice, str]]) -> Iterable[str]:
    first: dict[str, AlbumChoice] = {}
    for choice, folder in chosen:
        if (earlier := first.setdefault(folder, choice)) is not choice:
            yield (
                f"'{earlier.containing}' and '{choice.containing}' are in one album, {urls.slug_of(folder)}, so both "
                "their choices apply to it, and the later title and cover win."
            )
