"""The patterns of `exclude` and `ignore`: gitignore syntax, and paths as people type them."""

import os
import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from organiser.errors import WrongCall
from organiser.paths import folded, parent

_WILD = re.compile(r"[*?\[\\]")


class _Rule(NamedTuple):
    number: int
    line: str
    regex: re.Pattern[str]


class Patterns:
    """Case and Unicode form do not matter, since a near miss would publish a photo. A folder's path ends in "/"."""

    def __init__(self, lines: Sequence[str], root: Path) -> None:
        self.lines = lines
        # A path is tried only against the rules that hold one of its names, and those that are all wildcards.
        self.rules: dict[str, list[_Rule]] = {}
        for number, line in enumerate(lines):
            for reading in dict.fromkeys(_readings(line.removeprefix("!"), root)):
                if regex := _compiled(reading, line):
                    name = next((part for part in reversed(reading.split("/")) if part and not _WILD.search(part)), "")
                    self.rules.setdefault(name, []).append(_Rule(number, line, regex))
        self.of_folder = lru_cache(4096)(lambda folder: self.match(folder + "/") if folder else "")

    def match(self, path: str) -> str:
        """The line that leaves the path out, or "". As in git, nothing comes back from a folder that is left out."""
        if not self.rules:
            return ""
        line = self.of_folder(parent(path.rstrip("/"))) or next(iter(self.all_matching(path)[-1:]), "")
        return "" if line.startswith("!") else line

    def all_matching(self, path: str) -> list[str]:
        """In order, negations too."""
        path = folded(path)
        rules = (rule for name in {"", *path.split("/")} for rule in self.rules.get(name, ()))
        return [line for _, line in sorted({rule[:2] for rule in rules if rule.regex.search(path)})]


def _readings(line: str, root: Path) -> Iterator[str]:
    """Every pattern that the line may have been meant as."""
    forward = line.replace("\\", "/")
    spellings = [line, forward]
    if os.path.isabs(absolute := os.path.expanduser(forward)):
        spellings += [absolute.replace("\\", "/"), Path(os.path.realpath(absolute)).as_posix()]
    top = folded(root.as_posix())
    fronts = ["./", top + "/", *(top[at + 1 :] + "/" for at, letter in enumerate(top) if letter == "/")]
    for spelling in map(folded, spellings):
        bare = re.sub(r"^(\.\.?/)+", "", spelling)
        inside = ["/" + each[len(front) :] for each in (spelling, bare) for front in fronts if each.startswith(front)]
        for pattern in spelling, *(each for each in inside if each != "/"):
            yield pattern
            yield re.sub(r"[\[\]]|^[#!]", r"\\\g<0>", pattern)


def _compiled(pattern: str, line: str) -> re.Pattern[str] | None:
    from pathspec.patterns.gitignore.spec import GitIgnoreSpecPattern

    try:
        return GitIgnoreSpecPattern(pattern).regex
    except ValueError, re.error:
        if "\\" in pattern or "[" in pattern:  # another reading stands
            return None
        raise WrongCall(f"The pattern '{line}' is not one that gitignore syntax allows.") from None
