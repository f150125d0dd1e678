"""Undo and redo. A step is taken back field by field, so what a hand edit or another tab changed since then stands."""

from collections.abc import Mapping, Sequence
from typing import Any

from msgspec import Struct
from msgspec.structs import asdict, replace

from organiser.settings.choices import Choice, Choices, differing
from organiser.settings.places import EventChoice


class Step(Struct, frozen=True):
    """Only the entries that changed, as they were and as they became."""

    number: int
    label: str
    before: Choices
    after: Choices
    places: dict[str, dict[str, int]]  # in the file, of each entry that came or went

    @classmethod
    def between(cls, number: int, label: str, before: Choices, after: Choices) -> Step:
        was, became, places = {}, {}, {}
        for name in Choices.__struct_fields__:
            parts = differing(getattr(before, name), getattr(after, name))
            old, new = getattr(before, name)[parts[0]], getattr(after, name)[parts[1]]
            changed = set(old) ^ set(new)
            was[name], became[name] = (tuple(each for each in side if each in changed) for side in (old, new))
            numbered = (pair for side in (old, new) for pair in enumerate(side, parts[0].start))
            places[name] = {each.key: at for at, each in numbered if each in changed}
        return cls(number, label, Choices(**was), Choices(**became), places)

    def reversed(self) -> Step:
        return replace(self, before=self.after, after=self.before)

    def applied_to(self, choices: Choices) -> Choices:
        before, after = asdict(self.before), asdict(self.after)
        sections = asdict(choices).items()
        return Choices(**{name: _carry(now, before[name], after[name], self.places[name]) for name, now in sections})


class History(Struct):
    done: list[Step] = []
    undone: list[Step] = []
    count: int = 0


def _carry[C: Choice](
    entries: Sequence[C], before: Sequence[C], after: Sequence[C], places: Mapping[str, int]
) -> tuple[C, ...]:
    was, becomes = ({each.key: each for each in side} for side in (before, after))
    result: list[C] = []
    for current in reversed(entries):  # of two entries for one thing, the editor changes the later
        old, new = was.pop(current.key, None), becomes.pop(current.key, None)
        if current == old:
            result += [new] if new else []
        elif not (old or new) or isinstance(current, EventChoice):  # whose fields make sense only together
            result.append(current)
        else:
            result.append(_merge(current, old or current.blank(), new or current.blank()))
    result.reverse()
    for key in sorted(becomes.keys() - was.keys(), key=places.__getitem__):
        result.insert(places[key], becomes[key])
    return tuple(result)


def _merge[C: Choice](current: C, old: Choice, new: Choice) -> C:
    def merged(now: Any, before: Any, after: Any) -> Any:
        if now == before:
            return after
        if not isinstance(now, tuple):
            return now
        had, has = set(before or ()), set(after or ())
        kept = [item for item in now if item in has or item not in had]
        return tuple(dict.fromkeys([*kept, *(item for item in after or () if item not in had)]))

    before, after = asdict(old), asdict(new)
    return replace(current, **{name: merged(now, before[name], after[name]) for name, now in asdict(current).items()})
