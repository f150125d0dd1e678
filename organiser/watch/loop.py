"""The watcher: the same update as `build`, whenever there is reason for one."""

import time
from collections.abc import Collection
from contextlib import AbstractContextManager, ExitStack, suppress

import click

from organiser.cli.options import Call
from organiser.cli.summary import Summary, summarise
from organiser.editor.api import editor_routes
from organiser.editor.state import Editor
from organiser.errors import DamagedIndex, OrganiserError, ThemeError, explain
from organiser.library import Consent, Library, open_library
from organiser.media.workers import Workers
from organiser.paths import on_disk
from organiser.progress import printable, say
from organiser.settings.choices import Choices
from organiser.update import SLOW, advance, update
from organiser.watch.browser import opening
from organiser.watch.events import FileEvents
from organiser.watch.inputs import Inputs
from organiser.watch.server import SiteServer

TICK_SECONDS = 0.5
SLOW_TICK_SECONDS = 0.15  # while workers wait to be handed more
COLLECT_SECONDS = 2
POLL_SECONDS = 2
RESCAN_SECONDS = 60
POLL_DUTY, RESCAN_DUTY = 10, 200  # a look that took long is repeated only after this many times as long
_LINKED = "SELECT path FROM folders WHERE (linked OR package OR problem NOT NULL) AND linked AND problem IS NULL"


def watch(call: Call, port: int, *, open_browser: bool, poll: float | None) -> None:
    """With `poll`, it scans that many seconds apart and takes no file events."""
    watcher = Watcher(call, port, poll)
    try:
        with suppress(KeyboardInterrupt):
            watcher.start(open_browser)
            while True:
                watcher.tick()
    finally:
        watcher.close()


class Watcher:
    def __init__(self, call: Call, port: int, poll: float | None) -> None:
        self.poll, self.consent = poll, Consent(**call.consent)
        self.inputs = inputs = Inputs(call)
        self.editor = Editor(inputs.settings, inputs.folders, inputs.file)
        self.server = SiteServer(inputs.folders.site, port, editor_routes(self.editor))
        self.workers, self.stack = Workers(), ExitStack()
        self.events: FileEvents | None = None
        self.linked: list[str] = []  # folders elsewhere that the last scan reached by a link
        self.failure = ""
        self.next_scan = 0.0
        self.slow_work = False  # may be waiting
        self.collected = 0.0  # when slow work first gave results that are not yet in the site

    def start(self, open_browser: bool) -> None:
        self.listen()
        started, address = time.monotonic(), f"{self.server.address}#token={self.editor.token}"
        if open_browser and self.inputs.folders.photos.is_dir():  # where a long first build shows its progress
            try:
                self.stack.enter_context(opening(address, self.editor))
            except OSError as error:
                say(f"Cannot open a browser: {explain(error)}")
        self.inputs.follow_choices()
        try:
            summary = self.update(None)
        except DamagedIndex as damage:
            say(str(damage))
            summary = self.update(None)
        self.report(summary, started, always=True)
        self.workers.warm_up(self.inputs.settings)
        self.schedule(0)
        self.announce()
        click.echo(printable(f"Watching {self.inputs.folders.photos}. Open {self.server.address} (Ctrl-C stops)."))
        click.echo(f"To organise your photos, open {address} and keep that address to yourself.")

    def close(self) -> None:
        self.stop_listening()
        self.workers.close()
        self.stack.close()

    def tick(self) -> None:
        inputs, wake, before = self.inputs, self.editor.wake, self.inputs.settings
        due = min(self.next_scan, self.events.due()) if self.events else self.next_scan
        wake.wait(min(SLOW_TICK_SECONDS if self.slow_work else TICK_SECONDS, due - time.monotonic()))
        wake.clear()
        changed, chosen = inputs.follow_settings(), inputs.follow_choices()
        if (before.workers, before.scheduler) != (inputs.settings.workers, inputs.settings.scheduler):
            self.workers.close()
        if chosen and not changed:
            self.follow(())  # someone is waiting to see it, so it goes before any scan
        self.run_errands()
        paths = self.events.take_paths() if self.events else set()
        if self.listen() or changed or (paths and self.failure) or time.monotonic() >= self.next_scan:
            self.follow(None)
        elif paths:
            self.follow(paths)
        elif self.slow_work and not wake.is_set():
            self.advance()
        self.editor.applied = inputs.choices
        if self.problems() != self.editor.problems:
            self.announce()

    def open_library(self) -> AbstractContextManager[Library]:
        return open_library(self.inputs.settings, self.consent, self.inputs.theme, self.workers)

    def update(self, paths: Collection[str] | None) -> Summary:
        self.editor.updating, self.collected = True, 0
        with self.open_library() as library:
            update(library, paths)
            self.server.site = library.folders.site
            self.server.announce()  # the pages are ready before the summary is
            self.consent = Consent()  # it was for this update, not for whatever comes later
            self.inputs.note_success()
            self.editor.indexed = self.inputs.choices or Choices()
            self.slow_work, self.linked = bool(SLOW), list(map(on_disk, library.index.column(_LINKED)))
            return summarise(library)

    def follow(self, paths: Collection[str] | None) -> None:
        started = time.monotonic()
        try:
            summary = self.update(paths)
        except ThemeError as error:
            self.inputs.give_up_theme(error)
            self.next_scan = 0
        except (OrganiserError, OSError) as error:
            if self.inputs.give_up_settings(error):
                self.next_scan = 0
            else:
                self.fail(error, time.monotonic() - started)
        else:
            recovered, self.failure = bool(self.failure), ""
            self.report(summary, started, always=recovered)
            if paths is None:
                self.schedule(0 if summary.decoded else time.monotonic() - started)
        self.announce()

    def advance(self) -> None:
        """Slow stages get the time that nothing else wants, and never make the loop wait."""
        try:
            with self.open_library() as library:
                changes = library.index.total_changes
                self.slow_work = advance(library, 0)
                if library.index.total_changes != changes:
                    self.collected = self.collected or time.monotonic()
                self.editor.note_backlog(
                    {stage.name: library.index.backlog(stage.name) for stage in SLOW if self.slow_work}
                )
        except (OrganiserError, OSError) as error:
            self.slow_work, self.collected = False, 0
            self.fail(error, 0)
        if self.collected and (not self.slow_work or time.monotonic() > self.collected + COLLECT_SECONDS):
            self.follow(())

    def run_errands(self) -> None:
        while self.editor.errands:
            errand, future = self.editor.errands.popleft()
            try:
                with self.open_library() as library:
                    future.set_result(errand(library))
            except Exception as error:  # it is the request's to report
                future.set_exception(error)

    def problems(self) -> list[str]:
        return list(filter(None, (self.failure, self.inputs.mistake, self.inputs.choices_mistake)))

    def announce(self) -> None:
        editor, inputs = self.editor, self.inputs
        editor.settings, editor.folders, editor.file = inputs.settings, inputs.folders, inputs.file
        editor.applied, editor.problems = inputs.choices, self.problems()
        editor.updates, editor.updating = editor.updates + 1, False
        self.server.announce()

    def report(self, summary: Summary, started: float, always: bool) -> None:
        """Only what is news."""
        complaints, lines = summary.complaints(), summary.lines(time.monotonic() - started)
        said = {*self.editor.skipped, *self.editor.summary}
        for complaint in complaints:
            if complaint not in said:
                say(complaint)
        news = [line for line in lines[1:] if line not in said]
        if always or news or summary.written or summary.removed:
            click.echo(printable("\n".join([lines[0], *news])))
        self.editor.skipped, self.editor.summary = complaints, lines

    def fail(self, error: Exception, took: float) -> None:
        if self.failure != explain(error):
            self.failure = explain(error)
            say(f"Error: {self.failure} The last good site is still being served.")
        self.schedule(took)

    def schedule(self, took: float) -> None:
        if self.failure or not self.events:
            pause = max(self.poll or POLL_SECONDS, POLL_DUTY * took)
        else:
            pause = max(RESCAN_SECONDS, RESCAN_DUTY * took)
        self.next_scan = time.monotonic() + pause

    def listen(self) -> bool:
        """Keep file events coming, or fall back on polling. Returns whether events may have been missed."""
        events, (photos, *own) = self.events, self.inputs.folders
        if self.poll or (events and not events.is_deaf() and (events.root, events.linked) == (photos, self.linked)):
            return False
        self.stop_listening()
        try:
            self.events = FileEvents(photos, self.linked, own, self.editor.wake) if photos.is_dir() else None
        except FileNotFoundError, NotADirectoryError:  # it vanished just now
            self.linked = []
        except OSError as error:
            say(f"Cannot follow file events, so polling for changes instead: {explain(error)}")
            self.poll = POLL_SECONDS
        return bool(events or self.events)

    def stop_listening(self) -> None:
        if self.events:
            self.events.close()
        self.events = None
