"""Makes the site's files, and writes those whose bytes have changed. Keys are paths in the site, or "" for all."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, suppress
from functools import lru_cache

from organiser import urls
from organiser.errors import OrganiserError
from organiser.files import digest_of, digest_of_file, read_if_present, write_atomically
from organiser.folders import Folders
from organiser.index.clips import videos_shown
from organiser.index.database import connect
from organiser.index.queries import in_batches
from organiser.library import Consent, Library
from organiser.media.workers import BATCH_BYTES, Task, Workers
from organiser.progress import progress
from organiser.settings import Settings
from organiser.site.display import data_script
from organiser.site.folder import SiteFolder, open_site
from organiser.site.pages import DATA, Contents, Page
from organiser.site.photo_pages import photo_pages
from organiser.site.renderer import Renderer
from organiser.site.routes import Routes
from organiser.site.theme import Theme

Similar = dict[str, list[tuple[str, float]]]

PATHS_AT_ONCE = 12_000
PHOTOS_A_TASK, PAGES_A_TASK = 250, 50  # a list's page takes longer
FEWEST_TASKS = 4  # fewer would not repay the workers for loading the theme
_SHOWN = "SELECT id FROM catalogue WHERE id IN ? AND status = 'shown'"
_themes: dict[str, Theme] = {}  # a worker's own
_renderer = lru_cache(2)(Renderer)  # a watcher compiles its templates once


def run(library: Library) -> None:
    assert library.theme
    index, maker = library.index, _Maker(library, library.theme)
    if index.take_key("render", ""):
        maker.try_out()
        maker.queue_everything()
    index.queue("render", maker.routes.always_due())
    index.queue("downloads", index.take("render", prefix=urls.DOWNLOADS))  # that stage makes them
    with (
        open_site(library.folders.site) as site,
        progress("Writing the site", index.backlog("render"), "files") as advance,
    ):
        for prefix in urls.ASSETS, urls.MEDIA, urls.PHOTOS, "":  # what is linked to comes first
            for paths in index.batches("render", PATHS_AT_ONCE, prefix):
                query = "SELECT digest FROM outputs WHERE (folder, name) = (?, ?)"
                known = {path: digest for path in paths if (digest := index.value(query, *_split(path)))}
                write = _link_renditions if prefix == urls.MEDIA else maker.write
                made = write(library, site, paths, known)
                rows = [(*_split(path), digest) for path, digest in made.items() if known.get(path) != digest]
                index.executemany("REPLACE INTO outputs VALUES (?, ?, ?)", rows)
                index.executemany(
                    "DELETE FROM outputs WHERE (folder, name) = (?, ?)", map(_split, known.keys() - made.keys())
                )
                index.queue("prune", set(paths) - made.keys())
                advance(len(paths))
    index.warn("render", maker.routes.missing_pictures)


class _Maker:
    def __init__(self, library: Library, theme: Theme) -> None:
        self.library, self.index, self.renderer = library, library.index, _renderer(theme, library.folders.state)
        self.assets = {f"{theme.asset_folder}/{name}": content for name, content in theme.assets.items()}
        self.contents = Contents(library)
        self.routes = Routes(self.contents)

    def queue_everything(self) -> None:
        self.index.queue("render", [*self.assets, *self.routes.paths()])
        self.index.queue_found("render", "SELECT ltrim(folder || '/' || name, '/') FROM outputs")
        for ids in in_batches(self.index, "SELECT id FROM catalogue WHERE status = 'shown'"):
            names = self.library.source.index.column("SELECT name FROM renditions WHERE photo IN ?", ids)
            self.index.queue("render", [*map(urls.photo_page, ids), *(urls.MEDIA + name for name in names)])
            self.index.queue("downloads", ids)
            self.index.queue("render", videos_shown(self.index, self.library.source.index, ids))

    def try_out(self) -> None:
        """Render a page of each kind, so that a mistake in a theme is met before the site is touched."""
        lists = self.index.column("SELECT min(folder) FROM lists WHERE listing NOT NULL GROUP BY kind")
        photos = self.index.column("SELECT id FROM catalogue WHERE status = 'shown' LIMIT 1")
        fixed = urls.HOME_PAGE, urls.SEARCH_PAGE, urls.NOT_FOUND_PAGE, urls.FEED, urls.SITEMAP
        paths = [*fixed, *self.routes.text_pages, *map(urls.first_page, lists), *map(urls.photo_page, photos)]
        self.make(paths, self.similar(paths))

    def write(self, library: Library, site: SiteFolder, paths: list[str], known: Mapping[str, str]) -> dict[str, str]:
        digests = {}
        for contents in self.in_parts(sorted(paths, key=lambda path: ("/index." in path, path))):
            site.claim(contents.keys() - known.keys())
            for path, content in contents.items():
                digests[path], file = digest_of(content), site.prefix + path
                if known[path] != digests[path] if path in known else read_if_present(file) != content:
                    write_atomically(file, content)
                    library.tally["written"] += 1
        return digests

    def in_parts(self, paths: list[str]) -> Iterator[dict[str, bytes]]:
        """Many pages go to the workers, if they are on this machine. The home page and the user's own come last."""
        library, settings = self.library, self.library.settings
        size = PHOTOS_A_TASK if paths[0].startswith(urls.PHOTOS) else PAGES_A_TASK
        own = [path for path in paths if path == urls.HOME_PAGE or path in self.routes.text_pages]
        paths = [path for path in paths if path not in own]
        parts = {paths[at]: paths[at : at + size] for at in range(0, len(paths), size)}
        if len(paths) >= FEWEST_TASKS * size and settings.cores > 1 and not settings.scheduler:
            shared = library.folders, self.contents.theme.digest
            tasks = (Task(key, BATCH_BYTES, "", (*shared, some, self.similar(some))) for key, some in [*parts.items()])
            for task, contents in library.workers.map(f"{__name__}:make_pages", tasks, settings):
                if isinstance(contents, dict):
                    del parts[task.key]
                    yield contents
        for some in (*parts.values(), own):
            yield self.make(some, self.similar(some))

    def make(self, paths: list[str], similar: Similar) -> dict[str, bytes]:
        """Those that the site should have."""
        pages = photo_pages(self.contents, similar) if similar else ()
        made = {path: self.render(path, page) for path, page in pages}
        for path in paths:
            if path in self.assets:
                made[path] = self.assets[path]
            elif not path.startswith((urls.PHOTOS, urls.ASSETS)) and (page := self.routes.at(path)):
                made[path] = self.render(path, page)
        return made

    def similar(self, paths: list[str]) -> Similar:
        if not (ids := [urls.photo_of(path) for path in paths if path.startswith(urls.PHOTOS)]):
            return {}
        from organiser.index.vectors import Space

        return Space(self.library).similar(ids)

    def render(self, path: str, page: Page) -> bytes:
        if page.template == DATA:
            return data_script(page.content)
        return self.renderer.render(page.template, path, {"site": self.contents.site, "section": "", **page.content})


def make_pages(tasks: Sequence[Task], settings: Settings) -> list[dict[str, bytes] | None]:
    return [_pages(settings, *task.arguments) for task in tasks]


def _pages(
    settings: Settings, folders: Folders, theme_digest: str, paths: list[str], similar: Similar
) -> dict[str, bytes] | None:
    """In a worker. None if the theme has a mistake or has been edited meanwhile, which the caller will meet itself."""
    with suppress(OrganiserError), closing(connect(folders.state, read_only=True)) as index:
        if theme_digest not in _themes:
            _themes.clear()
            read = Theme(settings)
            _themes[read.digest] = read
        if theme := _themes.get(theme_digest):
            return _Maker(Library(settings, folders, index, Workers(), Consent(), theme), theme).make(paths, similar)
    return None


def _link_renditions(library: Library, site: SiteFolder, paths: list[str], known: Mapping[str, str]) -> dict[str, str]:
    source = library.source.index
    shown = library.index.column(_SHOWN, set(map(urls.photo_of, paths)))
    stored = dict(source.rows("SELECT ? || name, digest FROM renditions WHERE photo IN ?", urls.MEDIA, shown))
    stored |= videos_shown(library.index, source, shown)
    digests = {path: stored[path] for path in paths if path in stored}
    site.claim(new := sorted(digests.keys() - known.keys()))
    names = [path.removeprefix(urls.MEDIA) for path in new]
    fresh = set(source.column("SELECT name FROM fresh WHERE name IN ?", names))  # these need not be read again
    for path, name in zip(new, names, strict=True):
        file = f"{library.store}/{name}"
        if name not in fresh and digest_of_file(file) != digests[path]:
            for table in "renditions", "videos":
                source.run(f"DELETE FROM {table} WHERE photo = ? AND name = ?", urls.photo_of(path), name)
            source.queue("develop", [urls.photo_of(path)])
            source.queue("tidy", [name])
            library.index.queue("mend", [path])
            del digests[path]
        else:
            library.tally["written"] += site.link(path, file, digests[path])
    if library.selection:
        source.commit()
    return digests


def _split(path: str) -> tuple[str, str]:
    folder, _, name = path.rpartition("/")
    return folder, name
