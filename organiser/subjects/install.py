"""Where the model is kept, and how it gets there: once for each user, whatever the number of libraries."""

import os
import sys
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from xxhash import xxh3_64_hexdigest

from organiser.errors import OrganiserError, explain
from organiser.files import write_atomically
from organiser.locks import locked
from organiser.progress import say

MODEL = "google/siglip-base-patch16-224"
REVISION = "7fd15f0689c79d79e38b1c2e2e2370a7bf2761ed"
WEIGHTS, TOKENISER = "model.safetensors", "spiece.model"
MEGABYTES = 813
FORMAT = 1  # of the towers as they are kept
EXTRA = "huggingface_hub", "onnx", "onnxruntime", "safetensors", "sentencepiece"
# ONNX Runtime has no build for a later Python, where the extra installs without it.
THE_EXTRA = "the 'vision' extra" + (" on Python 3.14" if sys.version_info >= (3, 15) else "")


class NoModel(OrganiserError):
    """The model cannot be had for now. All that needs no model goes on."""


@cache
def has_extra() -> bool:
    return all(map(find_spec, EXTRA))


def home_of(source: Path | None) -> Path:
    """`source` is a folder of the model's files, or None for the hub."""
    from platformdirs import user_cache_path

    name = xxh3_64_hexdigest(os.fsencode(source.resolve())) if source else REVISION[:16]
    root = os.environ.get("ORGANISER_CACHE") or user_cache_path("organiser", appauthor=False)
    return Path(root, f"siglip-{name}-{FORMAT}")


def is_installed(source: Path | None) -> bool:
    return all((home_of(source) / name).exists() for name in ("vision.onnx", "text.onnx", TOKENISER))


def install(source: Path | None) -> Path:
    """Returns the folder of the towers. Once they are there, neither the network nor `source` is needed."""
    home = home_of(source)
    if is_installed(source):
        return home
    if not has_extra():
        raise NoModel(f"Subjects need {THE_EXTRA}.")
    try:
        home.mkdir(parents=True, exist_ok=True)
        with locked(home / "lock"):
            if not is_installed(source):
                _convert(source or download(), home)
    except OSError as error:
        raise NoModel(f"The vision model could not be set up: {explain(error)}") from None
    return home


def download() -> Path:
    """The folder of the published files, in the hub's own cache."""
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    if not isinstance(try_to_load_from_cache(MODEL, WEIGHTS, revision=REVISION), str):
        say(f"Downloading the vision model {MODEL} ({MEGABYTES} MB), this once. No photo leaves this machine.")
    try:
        hf_hub_download(MODEL, TOKENISER, revision=REVISION)
        return Path(hf_hub_download(MODEL, WEIGHTS, revision=REVISION)).parent
    except Exception as error:  # the client passes on those of whichever transport it used
        reason = str(error.__cause__ or error).strip().partition("\n")[0].rstrip(".")
        raise NoModel(
            f"The vision model could not be downloaded ({reason}). The next run tries again. Without a network, "
            f"put {WEIGHTS} and {TOKENISER} of {MODEL} in a folder, and name it as 'model' in the settings."
        ) from None


def _convert(source: Path, home: Path) -> None:
    from safetensors import SafetensorError

    from organiser.subjects.towers import text_tower, vision_tower

    say("Preparing the vision model for this machine, this once ...")
    tokeniser = (source / TOKENISER).read_bytes()
    try:
        for name, tower in ("vision.onnx", vision_tower), ("text.onnx", text_tower):
            write_atomically(home / name, tower(source / WEIGHTS).SerializeToString())
    except SafetensorError as error:
        raise NoModel(f"{source / WEIGHTS} is damaged, or is not {MODEL}: {error}.") from None
    write_atomically(home / TOKENISER, tokeniser)
