"""A theme's files: the user's folder over a built-in theme over the common base."""

import os
from functools import lru_cache
from importlib import import_module
from pathlib import Path

import xxhash

from organiser.errors import ThemeError, did_you_mean
from organiser.files import files_under
from organiser.settings import THEME_NAMES, Settings
from organiser.site.language import Language
from organiser.site.text_pages import read_text_pages

TEMPLATE_ENDINGS = ".html", ".xml"
BOM = b"\xef\xbb\xbf"


def user_theme_folder(settings: Settings) -> Path | None:
    return None if settings.theme in THEME_NAMES else Path(settings.theme)


def language_of(settings: Settings) -> Language:
    own = user_theme_folder(settings)
    return _language(settings.language, own, tuple(file.stat().st_mtime_ns for file in _catalogues_in(own)))


@lru_cache(4)
def _language(code: str, own: Path | None, _versions: tuple[int, ...]) -> Language:
    return Language(code, own)


def _catalogues_in(own: Path | None) -> list[Path]:
    return sorted(own.glob("[!.]*.po")) if own else []


def _text_files(settings: Settings) -> list[Path]:
    return [(settings.file or Path()).parent / os.path.expanduser(name) for name in settings.pages]


def user_files(settings: Settings) -> list[Path]:
    """All the user's own files that a theme is read from."""
    own = user_theme_folder(settings)
    return [*(layer_files(own).values() if own else ()), *_catalogues_in(own), *_text_files(settings)]


class Theme:
    def __init__(self, settings: Settings) -> None:
        built_in, own = _package_folder("themes"), user_theme_folder(settings)
        if own and not own.is_dir():
            raise ThemeError(
                f"The setting 'theme' must be {', '.join(THEME_NAMES)} or a folder, and there is no folder {own}."
                + did_you_mean(own.name, THEME_NAMES)
            )
        self.language = language_of(settings)
        base = built_in / "base"
        layers = [_package_folder("templates"), base]
        layers += [built_in / settings.base_theme, own] if own else [built_in / settings.theme]

        found = {name: file for layer in layers for name, file in layer_files(layer).items()}
        self.templates = {file.name: file for name, file in found.items() if name.startswith("templates/")}
        self.assets = _joined_scripts(base) | {
            name.removeprefix("assets/"): file.read_bytes()
            for name, file in found.items()
            if name.startswith("assets/")
        }
        shared = sorted((file.name for file in base.glob("*.css")), key=lambda name: (name != "base.css", name))
        sheets = [self.assets.pop(name, b"") for name in (*shared, "theme.css", "custom.css", "style.css")]
        self.assets["style.css"] = b"\n".join(sheet.removeprefix(BOM) for sheet in sheets)
        scripts = b"".join(data for name, data in self.assets.items() if name.endswith(".js"))
        self.assets["site.js"] = self.language.script(scripts) + self.assets["site.js"].removeprefix(BOM)

        # One content-named folder, so that hosts may cache it for ever and url() can be relative.
        self.asset_folder = "assets/" + _digest(self.assets)[:10]
        # Read now, so that the theme stays as it was while its files are being edited.
        self.sources = {name: file.read_bytes() for name, file in self.templates.items()}
        self.text_pages = read_text_pages(_text_files(settings))
        self.digest = self.asset_folder + _digest(
            self.sources | {"": ascii((self.language.digest, self.text_pages)).encode()}
        )


def _package_folder(name: str) -> Path:
    return Path(import_module(f"organiser.{name}").__path__[0])


def layer_files(folder: Path) -> dict[str, Path]:
    """As "templates/NAME" or "assets/NAME". Nothing else in the folder is published."""
    found = {}
    for file in (*folder.glob("[!.]*"), *folder.glob("templates/[!.]*")):
        if file.suffix in TEMPLATE_ENDINGS:
            found["templates/" + file.name] = file
        elif file.suffix in (".css", ".js"):
            found["assets/" + file.name] = file
    for name in files_under(folder / "assets"):
        if not os.path.basename(name).startswith("."):
            found["assets/" + name] = folder / "assets" / name
    return found


def _joined_scripts(base: Path) -> dict[str, bytes]:
    """The scripts in a folder NAME become NAME.js: one request and one private scope, with main.js last."""
    parts: dict[str, list[bytes]] = {}
    for file in sorted(base.glob("*/*.js"), key=lambda file: (file.name == "main.js", file.name)):
        if file.parent.name != "assets":
            parts.setdefault(file.parent.name + ".js", []).append(file.read_bytes())
    return {name: b'(() => {\n"use strict";\n%b})();\n' % b"\n".join(texts) for name, texts in parts.items()}


def _digest(contents: dict[str, bytes]) -> str:
    digest = xxhash.xxh3_64()
    for name in sorted(contents):
        digest.update(os.fsencode(name) + b"\0" + contents[name] + b"\0")
    return digest.hexdigest()
