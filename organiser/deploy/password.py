"""A site's password: whether it is strong enough, and the few open files that ask visitors for it."""

import secrets
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import TYPE_CHECKING

import msgspec
from jinja2 import Environment, PackageLoader, StrictUndefined

from organiser.deploy.manifest import Lock
from organiser.errors import WrongCall
from organiser.site.language import Language

if TYPE_CHECKING:
    from organiser.deploy.encryption import Keys

# At 600,000 iterations a graphics card tries in the order of a billion a day.
FEWEST_GUESSES = 10**12
_JUDGED_LENGTH = 72  # zxcvbn takes no more
_UNMISTAKABLE = "abcdefghjkmnpqrstuvwxyz23456789"


class Protection:
    """Deriving keys is slow on purpose. So it starts at once, for the lock that the target is expected to have."""

    def __init__(self, password: str, language: Language | None = None, expected: Lock | None = None) -> None:
        from organiser.deploy.encryption import keys_for

        self.language, self._password, self._expected = language or Language(), password, expected
        self._derive = partial(keys_for, password)
        self._early = ThreadPoolExecutor(1).submit(self._derive, expected)
        if not expected:
            refuse_weak(password)

    def keys(self, lock: Lock | None) -> Keys:
        """A target that has been emptied gets its lock back, so that links with the key go on working."""
        lock = lock or self._expected
        keys = self._early.result() if lock == self._expected else self._derive(lock)
        if self._expected and keys.lock != lock:
            refuse_weak(self._password)
        return keys


def good_password() -> str:
    """79 random bits, easy to read out and to type on a phone."""
    return "-".join("".join(secrets.choice(_UNMISTAKABLE) for _ in range(4)) for _ in range(4))


def refuse_weak(password: str) -> None:
    from zxcvbn import zxcvbn  # type: ignore[import-untyped, unused-ignore]

    judged = password.strip()[:_JUDGED_LENGTH]
    if not judged or zxcvbn(judged)["guesses"] < FEWEST_GUESSES:
        raise WrongCall(
            "That password is too easy to guess: anyone can fetch the encrypted site and try passwords at home. "
            "Take four unrelated words, or let 'organiser password' make one."
        )


def open_files(lock: Lock, protection: Protection) -> dict[str, bytes]:
    """No theme plays a part, since none of the site's own words may be in these."""
    loader = PackageLoader("organiser.templates", "password")
    templates = Environment(loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    templates.globals |= {"_": protection.language.gettext, "language": protection.language.code}
    templates.globals["source"] = lambda name: loader.get_source(templates, name)[0]
    inside = templates.get_template("inside.html").render()
    worker = [f"const INSIDE = {msgspec.json.encode(inside).decode()};"]
    worker += [loader.get_source(templates, name)[0] for name in ("decrypt.js", "worker.js")]
    return {
        "lock.json": msgspec.json.encode(lock),
        "worker.js": "\n".join(worker).encode(),
        "404.html": templates.get_template("lost.html").render().encode(),
        "index.html": templates.get_template("unlock.html").render().encode(),
    }
