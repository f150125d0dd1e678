"""Everything the user can set, as one typed, frozen value. `reader` reads it from organiser.yaml."""

import os
from pathlib import Path
from typing import Annotated, Literal, get_args

from msgspec import Meta, Struct, field

from organiser.deploy.config import TargetConfig
from organiser.settings.choices import AlbumChoice, Choices, Edit
from organiser.settings.places import EventChoice, PrivatePlace
from organiser.settings.site import THEME_NAMES as THEME_NAMES
from organiser.settings.site import SiteSettings

MethodName = Literal["hue-texture", "hue", "rgb", "codebook"]
METHOD_NAMES: tuple[MethodName, ...] = get_args(MethodName)

Fraction = Annotated[float, Meta(gt=0, lt=1)]
Edge = Annotated[int, Meta(ge=16, le=16384)]


class FuzzySettings(Struct, frozen=True):
    """The constants of Ban, Lv and Chen."""

    p: Fraction = 0.96
    splits: Annotated[int, Meta(ge=0, le=6)] = 0
    lambda_min: Fraction = 0.60
    lambda_max: Fraction = 0.85
    lambda_step: Annotated[float, Meta(ge=0.001, lt=1)] = 0.01
    h: Annotated[float, Meta(gt=0.5, lt=1)] = 0.8
    epsilon: Fraction = 0.001
    fuzzifier: Annotated[float, Meta(gt=1, le=10)] = 1.2

    def __post_init__(self) -> None:
        if self.lambda_min > self.lambda_max:
            raise ValueError("lambda_min must not be above lambda_max")

    def thresholds(self) -> list[float]:
        steps = int(round((self.lambda_max - self.lambda_min) / self.lambda_step, 6))
        return [round(self.lambda_min + step * self.lambda_step, 9) for step in range(steps + 1)]


class CodebookSettings(Struct, frozen=True):
    """The constants of Liu and Li."""

    codes: Annotated[int, Meta(ge=2, le=4096)] = 360
    learning_rate: Annotated[float, Meta(gt=0, le=1)] = 0.9
    steps: Annotated[int, Meta(ge=1, le=1_000_000)] = 5000
    training_photos: Annotated[int, Meta(ge=1, le=1000)] = 36


class Settings(SiteSettings, frozen=True):
    photos: Path | None = None
    output: Path = Path("site")
    state: Path | None = None
    exclude: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()
    download_placeholders: bool = False

    image_size: Edge = 1600
    thumbnail_size: Edge = 480
    quality: Annotated[int, Meta(ge=1, le=100)] = 85
    video_size: Edge = 1920
    video_megabytes: Annotated[float, Meta(gt=0)] | None = None

    method: MethodName = "hue-texture"
    album_detail: Annotated[float, Meta(ge=0.1, le=10)] = 1.0
    albums: tuple[AlbumChoice, ...] = ()
    edits: tuple[Edit, ...] = ()
    subjects: bool = field(default_factory=lambda: not os.environ.get("ORGANISER_NO_SUBJECTS"))
    model: Path | None = None  # a folder that has the vision model's files
    add_subjects: tuple[str, ...] = ()
    remove_subjects: tuple[str, ...] = ()
    show_screenshots: bool = False
    show_documents: bool = False
    events: tuple[EventChoice, ...] = ()
    private_places: tuple[PrivatePlace, ...] = ()
    fuzzy: FuzzySettings = FuzzySettings()
    codebook: CodebookSettings = CodebookSettings()

    workers: Annotated[int, Meta(ge=1, le=1024)] | None = None
    scheduler: str = ""
    targets: dict[str, TargetConfig] = field(default_factory=dict)

    # Not for a file to set.
    file: Path | None = None  # that these were read from
    state_in_file: bool = False
    choices_file: Path | None = None  # if there is one; `albums` and `edits` then hold its entries too
    typed: Choices = Choices()  # those of `file` alone

    def withholding(self) -> set[object]:
        """All in them that keeps a photo off a site."""
        private = (choice for choice in self.albums if choice.private)
        return {*self.exclude, *self.ignore, *private, *(edit.photo for edit in self.edits if edit.withhold)}

    @property
    def site(self) -> list[object]:
        return [getattr(self, name) for name in (*SiteSettings.__struct_fields__, "image_size", "thumbnail_size")]

    @property
    def cores(self) -> int:
        return self.workers or os.process_cpu_count() or 1

    @property
    def descriptor(self) -> str:
        """Names the stored descriptions, by all the settings that they depend on."""
        return self.method + (f"/{self.fuzzy.splits}" if self.method == "hue" else "")
