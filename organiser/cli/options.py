"""The options that commands share, and how they combine with organiser.yaml."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import click

from organiser.errors import DamagedIndex, WrongCall, did_you_mean
from organiser.progress import say

if TYPE_CHECKING:
    from organiser.library import Library
    from organiser.settings import Settings

PATH = click.Path(path_type=Path, readable=False)


class Call(NamedTuple):
    config: Path | None
    overrides: dict[str, Any]
    strict: bool
    consent: dict[str, bool]

    def settings(self) -> Settings:
        from organiser.settings import METHOD_NAMES
        from organiser.settings.locate import load_settings

        if (method := self.overrides.get("method", METHOD_NAMES[0])) not in METHOD_NAMES:
            choices = ", ".join(METHOD_NAMES)
            raise WrongCall(f"--method must be one of {choices}, not '{method}'.{did_you_mean(method, METHOD_NAMES)}")
        return load_settings(self.config, self.overrides)

    @contextmanager
    def updated(self, *, site: bool = False, albums: Sequence[str] = (), last: str = "") -> Iterator[Library]:
        """The library, or those albums of it, brought up to date as far as the stage `last`."""
        from msgspec.structs import replace

        from organiser.site.survey import Survey

        settings = self.settings()
        if albums:  # as on a target, their site must not lead to the whole library's
            settings = replace(settings, base_url="", noindex=True)
        with ExitStack() as stack:
            # With nothing to do the survey takes longest, so it starts before the rest is even imported.
            survey = stack.enter_context(Survey(settings.output.absolute())) if site else None
            from organiser.library import Consent, Selection, open_library, open_selection
            from organiser.site.theme import Theme
            from organiser.update import complete

            theme = Theme(settings) if site else None
            library = stack.enter_context(open_library(settings, Consent(**self.consent), None if albums else theme))
            if albums and theme:
                library = stack.enter_context(open_selection(Selection(library, albums), settings, theme))
            complete(library, last=last, survey=survey)
            yield library


_SHARED = [
    click.option("-o", "--output", type=PATH, metavar="SITE", help="The site folder.  [default: ./site]"),
    click.option("--state", type=PATH, metavar="DIR", help="Where the index is kept.  [default: your data folder]"),
    click.option(
        "--config", type=PATH, metavar="FILE", help="Settings.  [default: the last used, else ./organiser.yaml]"
    ),
    click.option("--method", metavar="NAME", help="hue-texture (the default), hue, rgb or codebook."),
    click.option("--workers", type=click.IntRange(1, 1024), metavar="N", help="Processes.  [default: one per core]"),
    click.option("--scheduler", metavar="ADDRESS", help="Decode on this Dask cluster."),
    click.option("--no-subjects", is_flag=True, help="Do without the vision model."),
    click.option("--regroup", is_flag=True, help="Make the automatic albums afresh, with new names and addresses."),
    click.option("--allow-removal", is_flag=True, help="Confirm that photos which have vanished were really removed."),
    click.option("--reveal", is_flag=True, help="Show and deploy photos that nothing withholds any longer."),
    click.option("--strict", is_flag=True, help="Fail if any file is skipped."),
]


def shared_options(command: Callable[..., None]) -> Callable[..., None]:
    """Passes the command a `Call` in place of PHOTOS and the shared options."""

    @wraps(command)
    def with_call(**given: Any) -> None:
        if "paths" in given:  # [PHOTOS] and one more argument
            *first, given["last"] = given.pop("paths")
            if len(first) > 1:
                raise click.UsageError(f"Got unexpected extra argument ({given['last']})")
            given["photos"] = Path(first[0]) if first else None
        names = "photos", "output", "state", "method", "workers", "scheduler"
        overrides = {name: value for name in names if (value := given.pop(name)) is not None}
        overrides |= {"subjects": False} if given.pop("no_subjects") else {}
        consent = {name: given.pop(name) for name in ("regroup", "allow_removal", "reveal")}
        call = Call(given.pop("config"), overrides, given.pop("strict"), consent)
        try:
            command(call, **given)
        except DamagedIndex as damage:
            say(str(damage))
            command(call, **given)

    for option in reversed(_SHARED):
        with_call = option(with_call)
    return with_call


photos_argument = click.argument("photos", type=PATH, required=False)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
album_option = click.option(
    "--album", "albums", multiple=True, metavar="NAME", help="Only this album, event or folder. Repeatable."
)


def photos_and(name: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    return click.argument("paths", nargs=-1, required=True, metavar=f"[PHOTOS] {name}")
