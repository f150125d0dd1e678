"""Reads organiser.yaml. Each value is read as its setting's type, so `title: 2024` and `title: no` are text."""

import os
import re
from pathlib import Path
from typing import Any

import msgspec
import yaml
from msgspec import inspect

from organiser.deploy.config import TargetConfig, anchored
from organiser.errors import WrongCall, did_you_mean
from organiser.settings import THEME_NAMES, Settings
from organiser.settings.choices import Choices

QUOTE_HINT = "Put text in single quotes if it starts with *, !, # or @, or holds ': ' or a backslash."
MOST_BYTES = 50_000_000
MOST_VALUES = 2_000_000  # aliases can make a small file stand for far more
NOT_SETTINGS = "file", "state_in_file", "typed", "choices_file"
PATTERNS = "exclude", "ignore"
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


class _Mistake(Exception):
    def __init__(self, node: yaml.Node, message: str) -> None:
        super().__init__(f"line {node.start_mark.line + 1}: {message}")


class _QuickLoader(yaml.composer.Composer, yaml.CSafeLoader):
    """libyaml's parser, for a file of many thousand edits. Its own composer would crash on deep nesting."""

    def __init__(self, stream: bytes) -> None:
        yaml.CSafeLoader.__init__(self, stream)
        yaml.composer.Composer.__init__(self)


def read_settings(file: Path) -> Settings:
    settings = _read_file(file, Settings, yaml.SafeLoader)[0]

    def beside(path: str | Path) -> Path:
        return file.parent / os.path.expanduser(path)

    return msgspec.structs.replace(
        settings,
        photos=settings.photos and beside(settings.photos),
        output=beside(settings.output),
        model=settings.model and beside(settings.model),
        state=settings.state and beside(settings.state),
        theme=settings.theme if settings.theme in THEME_NAMES else str(beside(settings.theme)),
        targets={name: anchored(target, file.parent) for name, target in settings.targets.items()},
    )


def read_choices(file: Path) -> tuple[Choices, str]:
    """With the file's text."""
    choices, content = _read_file(file, Choices, _QuickLoader)
    if not content.strip():
        raise WrongCall(f"{file} is empty, as after a crash. Restore it, or write 'edits: []' in it to start afresh.")
    if b"\0" in content:
        raise WrongCall(f"{file}: save it as UTF-8 text.")
    return choices, content.decode()


def without_controls(text: str) -> str:
    """As it would be read back from a file."""
    return _CONTROL.sub("", text).strip()


def _read_file[T](file: Path, form: type[T], loader: Any) -> tuple[T, bytes]:
    try:
        if not file.is_file() and file.exists():
            raise WrongCall(f"The settings file {file} is not a file.")
        if file.stat().st_size > MOST_BYTES:
            raise WrongCall(f"The settings file {file} is larger than the limit of {MOST_BYTES // 10**6} MB.")
        document = yaml.compose(content := file.read_bytes(), loader)
        if document is None or _is_empty(document):
            return form(), content
        _check_size(document)
        return _read(document, inspect.type_info(form), ""), content
    except OSError as error:
        raise WrongCall(f"Cannot read the settings file {file}: {error.strerror}.") from None
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        hint = "Indent with spaces, not tabs." if "'\\t'" in str(error.problem) else QUOTE_HINT
        raise WrongCall(f"{file}, line {line}: not valid YAML ({error.problem}). {hint}") from None
    except yaml.YAMLError as error:
        raise WrongCall(f"{file}: save it as UTF-8 text ({' '.join(str(error).split())}).") from None
    except _Mistake as mistake:
        raise WrongCall(f"{file}, {mistake}") from None
    except RecursionError:
        raise WrongCall(f"{file}: its lists or brackets are nested too deeply.") from None
    except (ValueError, OverflowError) as error:  # PyYAML's own, for an escape past the end of Unicode
        raise WrongCall(f"{file}: not valid YAML ({error}). {QUOTE_HINT}") from None


def _check_size(document: yaml.Node) -> None:
    sizes: dict[int, int] = {}

    def size(node: yaml.Node) -> int:
        if id(node) not in sizes:
            children = node.value if isinstance(node, yaml.SequenceNode) else []
            children = [value for _, value in node.value] if isinstance(node, yaml.MappingNode) else children
            sizes[id(node)] = 1 + sum(map(size, children))
        return sizes[id(node)]

    if size(document) > MOST_VALUES:
        raise _Mistake(document, f"it holds more than the limit of {MOST_VALUES:,} values.")


def _text(node: yaml.Node, key: str) -> str:
    """JSON writes an emoji as two escapes, which YAML leaves apart."""
    text: str = node.value.encode("utf-16", "surrogatepass").decode("utf-16", "surrogatepass")
    if found := _CONTROL.search(text := text.replace("\r\n", "\n").strip()):
        raise _Mistake(node, f"'{key}' holds the control character {found[0]!a}. {QUOTE_HINT}")
    return text


def _check_patterns(node: yaml.Node, key: str) -> None:
    """A list that YAML reads as one pattern would match nothing."""
    whole = isinstance(node, yaml.ScalarNode)
    for item in [node] if whole else node.value if isinstance(node, yaml.SequenceNode) else []:
        run_together = r"^-|[,;]|/\s" if whole else r"/\s*[,;]|/\s+-?\S+/$|\.\w{3,4}\s*[,;]"
        if isinstance(item, yaml.ScalarNode) and (
            item.end_mark.line > item.start_mark.line or re.search(run_together, item.value)
        ):
            raise _Mistake(
                item,
                f"'{key}' would take '{item.value.strip()}' as one pattern. Put each on a line of its own, "
                "after a dash and a space, as in '  - private/'.",
            )


def _is_empty(node: yaml.Node) -> bool:
    return node.tag.endswith(":null") and node.value in ("", "~", "null")


def _read(node: yaml.Node, kind: inspect.Type, key: str) -> Any:
    if not node.tag.startswith("tag:yaml.org"):
        raise _Mistake(node, f"'{key}' holds the YAML tag {node.tag}. {QUOTE_HINT}")
    match kind:
        case inspect.UnionType():
            return _read(node, kind.types[0], key)
        case inspect.StructType() if kind.cls is TargetConfig and isinstance(node, yaml.ScalarNode):
            return TargetConfig(to=_text(node, key))
        case inspect.StructType():
            return _read_section(node, kind, key)
        case inspect.DictType():
            return {
                _text(name, key): _read(value, kind.value_type, f"{key}.{name.value}")
                for name, value in _entries(node, key)
                if not _is_empty(value)
            }
        case inspect.VarTupleType():
            if isinstance(node, yaml.ScalarNode) and node.style == "|":
                if isinstance(kind.item_type, inspect.StrType):
                    return tuple(filter(None, map(str.strip, _text(node, key).splitlines())))
            elif key.rpartition(".")[2] in PATTERNS and not key.startswith("albums"):
                _check_patterns(node, key)
            items = node.value if isinstance(node, yaml.SequenceNode) else [node]
            for item in filter(_is_empty, items):
                if (item.end_mark.buffer or "")[item.end_mark.pointer :].lstrip(" ").startswith("#"):
                    raise _Mistake(item, f"an item of '{key}' is only a comment. {QUOTE_HINT}")
            return tuple(_read(item, kind.item_type, key) for item in items if not _is_empty(item))
    if not isinstance(node, yaml.ScalarNode):
        raise _Mistake(node, f"'{key}' takes one value. If this is text, put it in single quotes.")
    return _read_value(node, kind, key)


def _entries(node: yaml.Node, key: str) -> list[tuple[yaml.ScalarNode, yaml.Node]]:
    if not isinstance(node, yaml.MappingNode):
        raise _Mistake(node, f"{repr(key) if key else 'the file'} takes lines of the form 'name: value'.")
    seen = set()
    for name, _ in node.value:
        if not isinstance(name, yaml.ScalarNode):
            raise _Mistake(name, "the name of a setting must be a word.")
        if name.value in seen:
            raise _Mistake(name, f"'{name.value}' is given twice.")
        seen.add(name.value)
    return list(node.value)


def _read_section(node: yaml.Node, kind: inspect.StructType, key: str) -> Any:
    fields = {field.name: field for field in kind.fields if key or field.name not in NOT_SETTINGS}
    prefix = f"{key}." if key else ""
    values = {}
    for name, value in _entries(node, key):
        if name.value not in fields:
            hint = did_you_mean(name.value, fields) or f" The settings here are: {', '.join(fields)}."
            raise _Mistake(name, f"there is no setting '{prefix}{name.value}'.{hint}")
        if not _is_empty(value):
            values[name.value] = _read(value, fields[name.value].type, prefix + name.value)
        if kind.cls is TargetConfig and name.value in ("albums", "password_env") and not values.get(name.value):
            raise _Mistake(
                name, f"'{prefix}{name.value}' is empty, which would publish more. Fill it in, or remove it."
            )
    for field in kind.fields:
        if field.required and field.name not in values:
            raise _Mistake(node, f"'{key}' needs '{field.name}'.")
    try:
        return kind.cls(**values)
    except ValueError as error:
        raise _Mistake(node, f"{error}.") from None


def _read_value(node: yaml.ScalarNode, kind: inspect.Type, key: str) -> Any:
    text = _text(node, key)
    match kind:
        case inspect.LiteralType():
            choices = [str(choice) for choice in kind.values if choice]
            if text.lower() in kind.values:
                return text.lower()
            wanted = f"one of {', '.join(choices)}"
            raise _Mistake(node, f"'{key}' must be {wanted}, not '{text}'.{did_you_mean(text, choices)}")
        case inspect.BoolType():
            if text.lower() in yaml.SafeLoader.bool_values:
                return yaml.SafeLoader.bool_values[text.lower()]
            raise _Mistake(node, f"'{key}' must be true or false, not '{text}'.")
        case inspect.IntType() | inspect.FloatType():
            return _read_number(node, kind, key)
        case inspect.CustomType():
            if os.path.expanduser(text).startswith("~"):
                raise _Mistake(node, f"'{key}' starts with an unknown home folder. Did you mean '~/{text[1:]}'?")
            return Path(text)
    return text


def _read_number(node: yaml.ScalarNode, kind: inspect.IntType | inspect.FloatType, key: str) -> float:
    whole = isinstance(kind, inspect.IntType)
    limits = {"above": kind.gt, "at least": kind.ge, "below": kind.lt, "at most": kind.le}
    wanted = " and ".join(f"{words} {limit}" for words, limit in limits.items() if limit is not None)
    try:
        number = float(node.value)
    except ValueError:
        number = float("nan")
    if (
        (kind.gt is None or number > kind.gt)
        and (kind.ge is None or number >= kind.ge)
        and (kind.lt is None or number < kind.lt)
        and (kind.le is None or number <= kind.le)
        and (number.is_integer() or not whole)
    ):
        return int(number) if whole else number
    raise _Mistake(node, f"'{key}' must be a {'whole ' * whole}number {wanted}, not '{node.value}'.")
