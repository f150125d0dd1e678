"""Through Babel: a language's gettext catalogues, and its way with dates and numbers."""

import gettext
from collections.abc import Callable, Sequence
from datetime import date
from functools import lru_cache
from pathlib import Path
from string import Formatter

from babel import Locale, UnknownLocaleError, dates, numbers
from babel.messages.pofile import PoFileError, read_po

from organiser.errors import ThemeError
from organiser.site.language import CONTEXT

DAYS_KEPT = 4096


def read(files: Sequence[Path]) -> tuple[dict[str, tuple[str, ...]], str, Callable[[int], int]]:
    """The translated messages, later files over earlier ones, and the first file's rule for plurals."""
    messages, rules = {}, []
    for file in files:
        try:
            with file.open(encoding="utf-8-sig") as lines:
                catalogue = read_po(lines, abort_invalid=True)
            gettext.c2py(catalogue.plural_expr)  # refuses anything but a rule
            rules.append(catalogue.plural_expr)
            for message in catalogue:
                texts, forms = _forms(message.id), _forms(message.string or "")
                if texts[0] and all(forms) and not message.fuzzy:
                    _check(texts[-1], forms)
                    messages[message.context + CONTEXT + texts[0] if message.context else texts[0]] = forms
        except (PoFileError, ValueError, OSError) as error:
            raise ThemeError(f"{file}: {error}") from None
    rule = rules[0] if rules else "n != 1"
    return messages, rule, gettext.c2py(rule)


def _forms(value: str | Sequence[str]) -> tuple[str, ...]:
    return (value,) if isinstance(value, str) else tuple(value)


def _check(text: str, forms: Sequence[str]) -> None:
    for form in forms:
        if unknown := _fields(form) - _fields(text):
            raise ValueError(f"the translation of '{text}' has {{{min(unknown)}}}, which the message does not")


def _fields(text: str) -> set[str]:
    return {name for _, name, _, _ in Formatter().parse(text) if name is not None}


class LocalFormats:
    """As `EnglishFormats`, from the Unicode locale data."""

    def __init__(self, code: str) -> None:
        try:
            self.locale = Locale.parse(code, sep="-")
        except UnknownLocaleError, ValueError:
            raise ThemeError(f"The setting 'language' is '{code}', which is not a known language code.") from None
        # Babel takes as long over a date as the rest of a page does, and photos share their days.
        self.day = lru_cache(DAYS_KEPT)(lambda day: dates.format_date(day, "long", self.locale))
        self.weekday = lru_cache(DAYS_KEPT)(lambda day: dates.format_skeleton("yMMMEd", day, locale=self.locale))
        self.countries = self.locale.territories
        self.point = numbers.get_decimal_symbol(self.locale)

    def number(self, count: int) -> str:
        return str(count) if count < 1000 else numbers.format_decimal(count, locale=self.locale)

    def month_name(self, month: int) -> str:
        return str(dates.get_month_names("wide", "stand-alone", self.locale)[month])

    def month(self, day: date) -> str:
        return dates.format_skeleton("yMMMM", day, locale=self.locale)

    def days(self, first: date, last: date) -> str:
        return self.day(first) if first == last else dates.format_interval(first, last, "yMMMd", locale=self.locale)
