"""Puts each photo in its lists: its month, folders, keywords, place, event and albums. Keys are ids."""

from collections.abc import Iterator

from organiser import urls
from organiser.index.albums import end_forwards
from organiser.index.database import SCATTERED_BATCH
from organiser.index.items import Item, replace_items
from organiser.index.queries import albums_by_folder, memberships_of, photos_by_id
from organiser.index.stacks import tiles, with_mates
from organiser.library import Library
from organiser.photo import Photo
from organiser.site.feeds import feeds_with
from organiser.site.places import place_path, queue_nearby
from organiser.site.positions import Positions
from organiser.site.theme import language_of


def run(library: Library) -> None:
    index, language = library.index, language_of(library.settings)
    sorts = {folder: album.sort for folder, album in albums_by_folder(index).items()}
    for keys in index.batches("lists", SCATTERED_BATCH):
        ids = with_mates(index, keys)
        photos, memberships = photos_by_id(index, ids), memberships_of(index, ids)
        events = dict(index.rows("SELECT photo, list FROM members WHERE photo IN ? AND grouping = 'events'", ids))
        lists, items = set(), []
        for photo in photos.values():
            appeal, positions = photo.appeal, Positions(photo, language)
            in_time = positions.in_time()
            for folder, kind, name in _lists_by_time(photo, events.get(photo.id)):
                lists.add((folder, kind, name))
                items.append(Item(folder, in_time, photo.id, 1, appeal))
            for each in memberships[photo.id]:
                if each.listed:
                    lists.add((each.album, "album", ""))
                    position = positions.in_album(each, sorts.get(each.album, ""))
                    items.append(Item(each.album, position, photo.id, 1, appeal, each.degree))
        index.executemany("INSERT OR IGNORE INTO lists (folder, kind, name) VALUES (?, ?, ?)", lists)
        queue_nearby(index, ids)
        replace_items(index, ids, tiles(index, ids, items))
        queue_nearby(index, ids)
        end_forwards(index, index.column("SELECT address FROM forwards WHERE photo IN ?", set(ids) - photos.keys()))
        index.queue("render", map(urls.photo_page, ids))
        if library.settings.base_url:
            index.queue("render", {path for photo in ids for path in feeds_with(photo)})


def _lists_by_time(photo: Photo, event: str | None) -> Iterator[tuple[str, str, str]]:
    """Each one's folder, kind and name."""
    yield urls.month_folder(photo.month), "month", photo.month
    for path in photo.folders:
        yield urls.folder_folder(path), "folder", path
    for keyword in {keyword.casefold() for keyword in photo.metadata.keywords}:
        yield urls.keyword_folder(keyword), "keyword", keyword
    if photo.place:
        yield urls.place_folder(path := place_path(photo.place)), "place", path
    if event:
        yield event, "event", ""
