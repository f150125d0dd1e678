"""The choices file as text. An entry that did not change keeps its very lines, and no comment is ever dropped."""

import re
import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any

import msgspec
import yaml

from organiser.settings.choices import Choice, Choices, differing

HEADING = """\
# What you chose in the editor of `organiser watch`. Keep this file: it may withhold photos.
# It takes the same forms as organiser.yaml, and you can edit it by hand.
"""
_LINE = re.compile("[^\n\x85\u2028\u2029]*[\n\x85\u2028\u2029]")  # YAML counts all of these as line breaks
_PLAIN = re.compile(r"[^\W_][\w ./()'&+!,-]*(?<! )")
_RESOLVER = yaml.resolver.Resolver()


@dataclass
class _Entry:
    value: Choice
    text: str
    above: str = ""  # comments and blank lines


@dataclass
class _Section:
    header: str
    indent: str = "  "
    entries: list[_Entry] = field(default_factory=list)
    below: str = ""


@dataclass
class Document:
    choices: Choices
    head: str
    sections: dict[str, _Section]
    newline: str = "\n"

    @classmethod
    def of(cls, text: str, choices: Choices) -> Document:
        """`choices` is what `text` says."""
        newline = "\r\n" if "\r\n" in text else "\n"
        text = text.removeprefix("\ufeff").replace("\r\n", "\n")
        text += "\n" * (not text.endswith("\n"))
        if parts := _take_apart(text, choices):
            return cls(choices, *parts, newline)
        return cls(Choices(), "".join(_comments(text)), {}, newline).changed_to(choices)

    def changed_to(self, choices: Choices) -> Document:
        sections = dict(self.sections)
        for name, values in msgspec.structs.asdict(choices).items():
            if values != (before := getattr(self.choices, name)):
                old, new = differing(before, values)
                sections[name] = _with_entries(sections.get(name) or _Section(f"\n{name}:\n"), old, values[new])
        return Document(choices, self.head, sections, self.newline)

    def text(self) -> str:
        parts = [self.head]
        for section in self.sections.values():
            parts += [section.header, *(entry.above + entry.text for entry in section.entries), section.below]
        return "".join(parts).replace("\n", self.newline)


def _take_apart(text: str, choices: Choices) -> tuple[str, dict[str, _Section]] | None:
    """None if the entries are not each on lines of their own, or depend on one another."""
    root = yaml.compose(text, yaml.CSafeLoader)
    aliased = "*" in text and any(isinstance(each, yaml.AliasEvent) for each in yaml.parse(text, yaml.CSafeLoader))
    if not isinstance(root, yaml.MappingNode) or root.flow_style or aliased or "\n..." in text:
        return None
    lines = _LINE.findall(text)
    end = len(lines)

    def cut(start: int, indent: str) -> tuple[str, str]:
        """Takes the lines from `start` on, and the comments that stand just above them."""
        nonlocal end
        top, remark = start, re.compile(rf" {{0,{len(indent)}}}#|\s*$")
        while top and remark.match(lines[top - 1]):
            top -= 1
        taken, end = ("".join(lines[top:start]), "".join(lines[start:end])), top
        return taken

    sections: dict[str, _Section] = {}
    for key, node in reversed(root.value):
        items = node.value if isinstance(node, yaml.SequenceNode) else []
        values = getattr(choices, key.value)
        dashes = [re.match(r"( *)- ", lines[item.start_mark.line]) for item in items]
        plain_header = re.match(r"\w+:\s*(#|$)", lines[key.start_mark.line])
        if not plain_header or len(items) != len(values) or not all(dashes) or (node.value and not items):
            return None
        section = sections[key.value] = _Section("", dashes[0][1] if dashes and dashes[0] else "  ")
        section.below = cut(end, section.indent)[0]
        for item, value in zip(reversed(items), reversed(values), strict=True):
            above, own = cut(item.start_mark.line, section.indent)
            section.entries.append(_Entry(value, own, above))
        section.entries.reverse()
        section.header = "".join(cut(key.start_mark.line, ""))
    return "".join(lines[:end]), dict(reversed(sections.items()))


def _with_entries(old: _Section, part: slice, values: Sequence[Choice]) -> _Section:
    """`values` take the place of that part of its entries."""
    unused: dict[Choice, list[_Entry]] = defaultdict(list)
    for entry in reversed(old.entries[part]):
        unused[entry.value].append(entry)
    kept = [same.pop() if (same := unused.get(value)) else None for value in values]
    remarks: dict[str, str] = defaultdict(str)
    for entry in reversed([entry for same in unused.values() for entry in same]):
        remarks[entry.value.key] += entry.above + "".join(old.indent + line for line in _comments(entry.text))
    entries = list(old.entries)
    entries[part] = [
        entry or _Entry(value, "".join(_lines(value, old.indent)), remarks.pop(value.key, ""))
        for value, entry in zip(values, kept, strict=True)
    ]
    return _Section(old.header, old.indent, entries, "".join(filter(str.strip, remarks.values())) + old.below)


def _comments(text: str) -> Iterator[str]:
    """Whatever follows a # that is outside every token."""
    if "#" in text:
        position = 0
        token: Any
        for token in yaml.scan(text, yaml.SafeLoader):
            yield from (f"{line}\n" for line in re.findall("#.*", text[position : token.start_mark.index]))
            position = max(position, token.end_mark.index)


def _lines(value: Choice, indent: str) -> Iterator[str]:
    """One item to a line, so that a change is a small difference under version control."""
    lead = indent + "- "
    for name, default in _defaults(type(value)):
        if (each := getattr(value, name)) == default:
            continue
        if isinstance(each, tuple) and each:
            yield f"{lead}{name}:\n"
            yield from (f"{indent}    - {_scalar(item)}\n" for item in each)
        else:
            yield f"{lead}{name}: {'[]' if each == () else _scalar(each)}\n"
        lead = indent + "  "


@cache
def _defaults(form: type[Choice]) -> list[tuple[str, object]]:
    return [(each.name, each.default) for each in msgspec.structs.fields(form)]


def _scalar(value: object) -> str:
    if not isinstance(value, str):
        return str(value).lower()
    if _PLAIN.fullmatch(value) and _RESOLVER.resolve(yaml.ScalarNode, value, (True, False)).endswith(":str"):
        return value
    if value.isprintable():
        return "'" + value.replace("'", "''") + "'"
    return yaml.safe_dump(value, default_style='"', allow_unicode=True, width=sys.maxsize).rstrip("\n")
