"""Keeps the tables behind the site's search and the owner's. Keys are photos' ids and lists' folders."""

from organiser.index.database import SCATTERED_BATCH, Index
from organiser.index.queries import photos_by_id
from organiser.index.stacks import mates_of
from organiser.library import Library
from organiser.photo import Photo
from organiser.site import search_entries
from organiser.site.listings import Listing
from organiser.site.pages import listings_by_folder
from organiser.site.search_index import index_lists, index_photos, settle
from organiser.site.search_owner import store_words
from organiser.site.theme import language_of

KINDS = "album", "event", "place", "folder", "keyword"  # of the lists that can be found


def run(library: Library) -> None:
    index = library.index
    for keys in index.batches("search", SCATTERED_BATCH):
        _photos(library, [key for key in keys if "/" not in key])
        _lists(index, [key for key in keys if "/" in key])
        # With the last batch, so that each segment is gone over once, and a kill cannot leave one undone.
        while not index.has_work("search") and (paths := settle(index)):
            index.queue("render", paths)


def _photos(library: Library, ids: list[str]) -> None:
    index, language = library.index, language_of(library.settings)
    mates = mates_of(index, ids)
    photos = photos_by_id(index, set(ids).union(*mates.values()))
    results = {each: photos[each] if each in photos and not photos[each].stack_rank else None for each in ids}

    def entry(photo: Photo) -> str:
        others = [photos[each] for each in mates[photo.id]]
        return search_entries.entry(photo, language, library.settings.photo_page, others)

    index.queue("render", index_photos(index, results, entry))
    if not library.selection:
        store_words(index, ids, language)


def _lists(index: Index, folders: list[str]) -> None:
    listings = listings_by_folder(index, folders)
    kinds = index.rows("SELECT folder, kind FROM lists WHERE folder IN ? AND kind IN ?", listings, KINDS)
    found = {each: (kind, listings[each], _aliases(listings[each]) if kind == "place" else []) for each, kind in kinds}
    index.queue("render", index_lists(index, {folder: found.get(folder) for folder in folders}))


def _aliases(listing: Listing) -> list[str]:
    """So that "München" leads to Munich."""
    from organiser.geography.gazetteer import other_names

    place = listing.card.covers[0].place
    assert place
    return other_names(place) if listing.trail[1:] else [place.country]
