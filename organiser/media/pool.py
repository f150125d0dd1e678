"""Worker processes on this machine. Only their parent stops them, and they do not outlive it."""

import gc
import os
import signal
import threading
import traceback
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Future, ThreadPoolExecutor
from contextlib import suppress
from multiprocessing import Pipe, parent_process
from multiprocessing.context import SpawnProcess
from queue import LifoQueue
from typing import Any

# glibc would hand each picture's buffers back to the system, and fault them in again for the next.
KEEP_BUFFERS = {"MALLOC_MMAP_THRESHOLD_": str(2**25), "MALLOC_TRIM_THRESHOLD_": str(2**27)}


class Pool(ThreadPoolExecutor):
    """Each worker has its own pipe. Those of ProcessPoolExecutor share one, and hang if one is killed as it writes."""

    def __init__(self, cores: int) -> None:
        super().__init__(cores)
        self.cores, self.workers, self.due = cores, list[_Worker](), list[Future[Any]]()
        self.free = LifoQueue[int]()  # places in `workers`, the warmest first
        for name, value in KEEP_BUFFERS.items():
            os.environ.setdefault(name, value)

    def submit(self, function: Callable[..., Any], /, *arguments: Any, **named: Any) -> Future[Any]:
        """The future raises BrokenExecutor if its worker dies. The pool goes on."""
        # In the caller's thread, since a worker inherits sys.path, which is wrong while the caller imports OpenCV.
        self.workers = [worker if worker.is_alive() else _Worker() for worker in self.workers]
        self.due = [future for future in self.due if not future.done()]
        if len(self.workers) < min(self.cores, len(self.due) + 1):
            self.workers.append(_Worker())
            self.free.put(len(self.workers) - 1)
        self.due.append(super().submit(self.call, (function, arguments, named)))
        return self.due[-1]

    def call(self, job: object) -> Any:
        worker = self.workers[place := self.free.get()]
        try:
            worker.pipe.send(job)
            result, error = worker.pipe.recv()
        except EOFError, OSError:
            worker.terminate()
            raise BrokenExecutor from None
        finally:
            self.free.put(place)
        if error:
            raise error
        return result

    def close(self) -> None:
        self.shutdown(cancel_futures=True)
        for worker in self.workers:
            worker.terminate()


class _Worker(SpawnProcess):
    """Spawned, not forked: a fork would inherit the locks and the watcher's threads."""

    def __init__(self) -> None:
        ours, theirs = Pipe()
        super().__init__(target=_serve, args=(theirs,), daemon=True)
        with theirs:
            self.start()
        self.pipe = ours

    def terminate(self) -> None:
        self.kill()  # it ignores SIGTERM
        self.join()
        self.pipe.close()


def _serve(pipe: Any) -> None:
    for number in signal.SIGINT, signal.SIGTERM:  # these reach a whole group of processes
        signal.signal(number, signal.SIG_IGN)
    for name in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "VECLIB_MAXIMUM_THREADS", "RAYON_NUM_THREADS"):
        os.environ[name] = "1"
    gc.set_threshold(100_000)  # the work makes many objects and next to no cycles
    threading.Thread(target=_die_with_parent, daemon=True).start()
    with suppress(EOFError, OSError):  # the parent has gone
        while True:
            pipe.send(_outcome(*pipe.recv()))


def _outcome(function: Callable[..., Any], arguments: Any, named: Any) -> tuple[Any, Exception | None]:
    try:
        return function(*arguments, **named), None
    except Exception as error:
        error.add_note(traceback.format_exc())  # a traceback cannot be pickled
        return None, error


def _die_with_parent() -> None:
    if parent := parent_process():
        parent.join()
        os._exit(1)
