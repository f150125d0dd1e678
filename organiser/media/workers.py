"""Runs a function on many files: in local processes, or on a Dask cluster."""

from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Executor, Future, wait
from contextlib import ExitStack
from importlib import import_module
from typing import Any, NamedTuple

from msgspec.structs import replace

from organiser.errors import OrganiserError
from organiser.media.outcome import Failed
from organiser.settings import Settings
from organiser.settings.choices import Choices

BATCH_BYTES = 1_000_000
BATCH_FILES = 32
BATCHES_PER_WORKER = 3
DEVELOP, READ_METADATA = "organiser.media.develop:develop_all", "organiser.media.develop:read_all_metadata"


class Task(NamedTuple):
    key: str
    size: int
    file: str
    arguments: tuple[Any, ...]


class Workers:
    """Started on first use and kept until closed, so that a watcher's next photo finds them warm."""

    def __init__(self) -> None:
        self.running = ExitStack()
        self.executor: Executor | None = None
        self.deaths: tuple[type[Exception], ...] = (BrokenExecutor,)
        self.slots = 0

    def __enter__(self) -> Workers:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.executor = None
        self.running.close()

    def warm_up(self, settings: Settings) -> None:
        self.submit(DEVELOP, [], settings)

    def map(
        self, function: str, tasks: Iterable[Task], settings: Settings, imports: Iterable[str] = ()
    ) -> Iterator[tuple[Task, Any]]:
        """In any order. The function takes a batch of tasks and the settings, and gives a result for each task.

        It is named, so that only workers import it. Tasks are drawn as they are needed. While the workers start,
        this process imports the modules that it will need afterwards.
        """
        imports = iter(imports)
        batches = _batches(tasks)
        in_flight: dict[Future[list[Any]], list[Task]] = {}
        while True:
            while (not in_flight or len(in_flight) < self.slots) and (batch := next(batches, None)):
                in_flight[self.submit(function, batch, settings)] = batch
            if not in_flight:
                return
            for module in imports:
                import_module(module)
            done = wait(in_flight, return_when=FIRST_COMPLETED).done
            if any(isinstance(future.exception(), self.deaths) for future in done):
                done = wait(in_flight).done
            finished = [(future, in_flight.pop(future)) for future in done]
            for future, batch in finished:
                if isinstance(future.exception(), self.deaths):
                    yield from ((task, self.alone(function, task, settings)) for task in batch)
                else:
                    yield from zip(batch, future.result(), strict=True)

    def alone(self, function: str, task: Task, settings: Settings) -> Any:
        """A death takes a whole batch with it. Only the one that kills a worker again is to blame."""
        try:
            return self.submit(function, [task], settings).result()[0]
        except self.deaths:
            return Failed("the decoder crashed on it", lasting=False)

    def submit(self, function: str, tasks: Sequence[Task], settings: Settings) -> Future[list[Any]]:
        settings = replace(settings, albums=(), edits=(), exclude=(), ignore=(), typed=Choices())  # all can be long
        if self.executor is None:
            self.executor = self.on_cluster(settings.scheduler) if settings.scheduler else self.here(settings.cores)
        return self.executor.submit(_work, function, tasks, settings)

    def here(self, cores: int) -> Executor:
        from organiser.media.pool import Pool

        pool = Pool(cores)
        self.running.callback(pool.close)
        self.slots = cores * BATCHES_PER_WORKER
        return pool

    def on_cluster(self, address: str) -> Executor:
        from organiser.media.cluster import connect

        cluster = self.running.enter_context(connect(address))
        self.slots, self.deaths = cluster.threads * BATCHES_PER_WORKER, cluster.deaths
        return cluster.executor


def _batches(tasks: Iterable[Task]) -> Iterator[list[Task]]:
    batch: list[Task] = []
    weight = 0
    for task in tasks:
        batch.append(task)
        weight += task.size
        if weight >= BATCH_BYTES or len(batch) == BATCH_FILES:
            yield batch
            batch, weight = [], 0
    if batch:
        yield batch


def _work(function: str, tasks: Sequence[Task], settings: Settings) -> list[Any]:
    module, _, name = function.partition(":")
    call = getattr(import_module(module), name)
    if tasks and (settings.photos is None or not settings.photos.is_dir()):
        raise OrganiserError(f"A worker cannot see the photos folder {settings.photos}.")
    return list(call(tasks, settings))
