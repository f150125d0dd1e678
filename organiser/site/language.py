"""The site's language: its words, dates, numbers and sort order. English needs no catalogue, and so no Babel."""

import json
import re
import unicodedata
from collections.abc import Callable, Mapping
from datetime import date, datetime
from pathlib import Path
from typing import TYPE_CHECKING

from organiser.errors import ThemeError, did_you_mean
from organiser.files import digest_of
from organiser.records import Place
from organiser.site.date_words import EnglishFormats

if TYPE_CHECKING:
    from organiser.site.language_catalogue import LocalFormats

ENGLISH = "en"
CONTEXT = "\x04"  # between a message's context and its text, as in gettext
_DIGITS = re.compile("[0-9]+")
# Letters that have no accent to drop, and what they sort as.
_PLAIN = str.maketrans({"æ": "ae", "œ": "oe", "ø": "o", "ł": "l", "đ": "d", "ð": "d", "ħ": "h", "ı": "i", "þ": "th"})


def catalogues(theme_folder: Path | None = None) -> dict[str, list[Path]]:
    """Each language's files. A theme's file adds a language, or changes some words of a built-in one."""
    found: dict[str, list[Path]] = {ENGLISH: []}
    for folder in Path(__file__).with_name("locales"), *filter(None, [theme_folder]):
        for file in sorted(folder.glob("[!.]*.po")):
            found.setdefault(_tag(file.stem), []).append(file)
    return found


def _tag(code: str) -> str:
    language, *region = re.split("[-_]", code.strip())
    return "-".join([language.lower(), *(part.upper() if len(part) == 2 else part.title() for part in region)])


class Language:
    def __init__(self, code: str = ENGLISH, theme_folder: Path | None = None) -> None:
        self.code, known = _tag(code), catalogues(theme_folder)
        names = [name for name in dict.fromkeys([self.code.partition("-")[0], self.code]) if name in known]
        if not names:
            raise ThemeError(
                f"The setting 'language' must be {', '.join(sorted(known))}, but is '{code}'."
                + did_you_mean(code, list(known))
                + f" To add a language, put its catalogue, such as {self.code}.po, in your theme's folder."
            )
        self.files = [file for name in names for file in known[name]]
        self.digest = digest_of(b"\0".join([self.code.encode(), *map(Path.read_bytes, self.files)]))
        self.messages: Mapping[str, tuple[str, ...]] = {}
        self.plural_rule = "n != 1"  # in C, which JavaScript reads too
        self.plural_form: Callable[[int], int] = lambda count: int(count != 1)
        self.formats: EnglishFormats | LocalFormats = EnglishFormats()
        if self.files or self.code != ENGLISH:
            from organiser.site import language_catalogue

            self.messages, self.plural_rule, self.plural_form = language_catalogue.read(self.files)
            if self.code != ENGLISH:
                self.formats = language_catalogue.LocalFormats(self.code)
        self.letters = _letter_places(self.pgettext("letters with places of their own, as in z<å<ä<ö", "none"))

    def gettext(self, text: str) -> str:
        return self.messages.get(text, (text,))[0]

    def pgettext(self, context: str, text: str) -> str:
        return self.messages.get(context + CONTEXT + text, (text,))[0]

    def knows(self, context: str, text: str) -> bool:
        return context + CONTEXT + text in self.messages

    def ngettext(self, one: str, many: str, count: int, **values: object) -> str:
        """The form for this count, with `{count}` and any other values filled in."""
        forms = self.messages.get(one)
        text = forms[min(self.plural_form(count), len(forms) - 1)] if forms else one if count == 1 else many
        return text.format(count=self.formats.number(count), **values)

    def subject(self, title: str) -> str:
        return self.pgettext("subject", title)

    def colour(self, name: str) -> str:
        return self.pgettext("colour", name)

    def country(self, place: Place) -> str:
        return self.formats.countries.get(place.country_code, place.country)

    def month_name(self, month: int) -> str:
        return self.formats.month_name(month)

    def long_date(self, moment: date, precision: str = "day") -> str:
        """No more of the date than is known."""
        if precision == "year":
            return str(moment.year)
        day = date(moment.year, moment.month, moment.day)
        return self.formats.month(day) if precision == "month" else self.formats.day(day)

    def date_range(self, first: datetime, last: datetime) -> str:
        return self.formats.days(first.date(), last.date())

    def sort_key(self, text: str) -> str:
        """Orders as people expect: whatever the case or accents, and with 2 before 10. The keys sort bytewise."""
        if not (text := text.casefold()).isascii():
            text = unicodedata.normalize("NFC", text).translate(self.letters).translate(_PLAIN)
            text = "".join(each for each in unicodedata.normalize("NFKD", text) if not "\u0300" <= each <= "\u036f")
        return _DIGITS.sub(lambda run: f"{len(digits := run[0].lstrip('0')):02}{digits}", text)

    def script(self, sources: bytes) -> bytes:
        """The messages that these scripts use, as a script."""
        used = {
            text: forms
            for text, forms in sorted(self.messages.items())
            if CONTEXT not in text and json.dumps(text, ensure_ascii=False).encode() in sources
        }
        values = f'language: "{self.code}", plural: (n) => Number({self.plural_rule}), messages: {json.dumps(used)}'
        return f"const catalogue = {{ {values} }};\n".encode()


def _letter_places(rules: str) -> dict[int, str]:
    """In "n<ñ", ñ is a letter that follows every word in n."""
    places = {}
    for rule in rules.split():
        first, *later = rule.split("<")
        places.update({ord(letter[0]): first + chr(0x10FF00 + at) for at, letter in enumerate(later) if letter})
    return places
