"""Many small transfers at once."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor

from organiser.deploy.target import Advance

QUEUED_PER_THREAD = 8


def for_each[T](work: Callable[[T], object], items: Iterable[T], threads: int, advance: Advance) -> None:
    """Stops at a failure or an interrupt, once the transfers under way have ended."""
    pool = ThreadPoolExecutor(threads)
    try:
        for _ in pool.map(work, items, buffersize=threads * QUEUED_PER_THREAD):
            advance(1)
    finally:
        pool.shutdown(cancel_futures=True)
