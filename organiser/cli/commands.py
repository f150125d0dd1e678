"""The commands. Each imports what it needs when it runs, so that starting is quick."""

import gc
import os
import signal
import sys
import time
from pathlib import Path

import click

from organiser import __version__
from organiser.cli.deploy import deploy, password
from organiser.cli.options import (
    Call,
    album_option,
    json_option,
    photos_and,
    photos_argument,
    shared_options,
)
from organiser.cli.output import finish, json_lines, show
from organiser.cli.search import search
from organiser.cli.sidecars import sidecars
from organiser.errors import OrganiserError, explain
from organiser.paths import file_uri, on_disk
from organiser.progress import say


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(__version__)
def organiser() -> None:
    """Turn a folder of photos and videos into a static site that sorts itself. They are only ever read."""


@organiser.command()
@photos_argument
@album_option
@shared_options
def build(call: Call, albums: tuple[str, ...]) -> None:
    """Update the site once."""
    started = time.monotonic()
    with call.updated(site=True, albums=albums) as library:
        home = library.folders.site / "index.html"
        finish(call, library, lambda summary: [*summary.lines(time.monotonic() - started), f"Open {file_uri(home)}"])


@organiser.command()
@photos_argument
@click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True, help="0 takes any free port.")
@click.option("--open", "open_browser", is_flag=True, help="Open the site in your browser.")
@click.option("--poll", is_flag=True, help="Look for changes every few seconds, as network mounts need.")
@click.option(
    "--interval", type=click.FloatRange(0.1, 86400), metavar="SECONDS", help="Poll this far apart.  [default: 2]"
)
@shared_options
def watch(call: Call, port: int, open_browser: bool, poll: bool, interval: float | None) -> None:
    """Build, serve on this machine alone, and follow changes. The editor runs in its pages."""
    from organiser.watch.loop import POLL_SECONDS, watch

    watch(call, port, open_browser=open_browser, poll=interval or (POLL_SECONDS if poll else None))


@organiser.command()
@photos_and("IMAGE")
@click.option("-n", "count", type=click.IntRange(1), default=12, show_default=True, help="How many to list.")
@json_option
@shared_options
def similar(call: Call, last: str, count: int, as_json: bool) -> None:
    """List the photos most like IMAGE, which may be any picture file."""
    from organiser.cli.reports import similar_report
    from organiser.cli.similar import find_image, most_similar

    image = find_image(Path(last), call.settings())
    with call.updated(last="blend") as library:
        matches = most_similar(library, image, count)
        lines = [f"{score:.3f}  {on_disk(path)}" for path, score in matches]
        finish(call, library, lambda _: json_lines(similar_report(matches)) if as_json else lines)


@organiser.command()
@photos_argument
@json_option
@shared_options
def albums(call: Call, as_json: bool) -> None:
    """List the albums and events."""
    from organiser.cli.reports import albums_lines, albums_report

    with call.updated() as library:
        index = library.index
        finish(call, library, lambda _: json_lines(albums_report(index)) if as_json else albums_lines(index))


@organiser.command()
@photos_argument
@json_option
@shared_options
def duplicates(call: Call, as_json: bool) -> None:
    """Report copies and bursts, and the best of each. Deletes nothing."""
    from organiser.cli.duplicates import duplicates_lines, duplicates_report

    with call.updated(last="stack") as library:
        index = library.index
        finish(call, library, lambda _: json_lines(duplicates_report(index)) if as_json else duplicates_lines(index))


@organiser.command()
@photos_argument
@json_option
@shared_options
def withheld(call: Call, as_json: bool) -> None:
    """List the photos that are kept off the site, and why."""
    from organiser.cli.withheld import withheld_lines, withheld_report

    with call.updated() as library:
        index = library.index
        finish(call, library, lambda _: json_lines(withheld_report(index)) if as_json else withheld_lines(index))


@organiser.command()
@photos_argument
@album_option
@shared_options
def export(call: Call, albums: tuple[str, ...]) -> None:
    """Update the site, and print its catalogue as JSON."""
    from organiser.cli.reports import export_report

    with call.updated(site=True, albums=albums) as library:
        finish(call, library, lambda summary: json_lines(export_report(library, summary)))


@organiser.command()
@click.argument("photos", metavar="LABELLED", type=click.Path(path_type=Path))
@json_option
@shared_options
def evaluate(call: Call, as_json: bool) -> None:
    """Score the methods on labelled photos, where each subfolder is a class."""
    from organiser.evaluation.run import evaluate, table
    from organiser.settings import METHOD_NAMES

    settings = call.settings()
    report, summary = evaluate(settings, [settings.method] if "method" in call.overrides else METHOD_NAMES)
    show(call, summary, json_lines(report) if as_json else table(report))


organiser.add_command(deploy)
organiser.add_command(search)
organiser.add_command(password)
organiser.add_command(sidecars)


@organiser.command()
@click.option("--config", type=click.Path(path_type=Path), default="organiser.yaml", metavar="FILE", help="Where.")
def init(config: Path) -> None:
    """Write a commented organiser.yaml."""
    try:
        with config.open("xb") as file:
            file.write((Path(__file__).parents[1] / "settings/starter.yaml").read_bytes())
    except FileExistsError:
        raise OrganiserError(f"{config} is already there, and was left alone.") from None
    click.echo(f"Wrote {config}.")


def main() -> None:
    # An update makes millions of long-lived objects and next to no cycles; collecting them is wasted time.
    gc.set_threshold(1_000_000)
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "18")  # or its idle threads spin for 0.1 s, on the workers' cores
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # as Ctrl-C, so that workers and ffmpeg are stopped too
    try:
        organiser(prog_name="organiser")
    except (OrganiserError, OSError) as error:
        say(f"Error: {explain(error)}")
        sys.exit(getattr(error, "exit_status", 1))
    finally:
        gc.freeze()  # or Python would go through them all once more before it exits
