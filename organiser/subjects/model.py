"""SigLIP: pictures and phrases as unit vectors, whose product says how well the two agree."""

import io
import os
import string
import threading
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache, cached_property, lru_cache
from itertools import batched
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np
from PIL import Image

from organiser.files import write_atomically
from organiser.fuzzy.arrays import Floats, Pixels, Vectors
from organiser.locks import locked
from organiser.progress import progress
from organiser.settings import Settings
from organiser.subjects.degrees import Reader
from organiser.subjects.install import TOKENISER, NoModel, home_of, install, is_installed
from organiser.subjects.vocabulary import adjusted

WIDTH = 768
SIDE, PATCH = 224, 16
TOKENS, END = 64, 1
PHRASES_AT_ONCE = 128  # kept together, so a kill loses no more
LEARNT = "learnt"  # an empty file, made once the vocabulary's vectors are kept
MOST_THREADS = 16  # each takes about 25 MB

_NO_PUNCTUATION = str.maketrans("-", " ", string.punctuation.replace("-", ""))


def threads(workers: int | None = None) -> int:
    return min(workers or os.process_cpu_count() or 1, MOST_THREADS)


class Model:
    """Each tower is loaded when first used. A call runs on one core, and any number of threads may call at once."""

    def __init__(self, source: Path | None = None) -> None:
        self.home = install(source)
        self._towers: dict[str, Any] = {}
        self._loading = threading.Lock()

    def rest(self) -> None:
        """Gives back the text tower's memory."""
        self._towers.pop("text.onnx", None)

    def _run(self, name: str, values: Vectors) -> Floats:
        with self._loading:
            tower = self._towers[name] = self._towers.get(name) or self._load(name)
        output = tower.run(None, {"input": values})[0]
        vector: Floats = output.ravel() / np.linalg.norm(output)
        return vector

    @cached_property
    def _tokeniser(self) -> Any:
        from sentencepiece import SentencePieceProcessor

        return SentencePieceProcessor(model_proto=(self.home / TOKENISER).read_bytes())

    def _load(self, name: str) -> Any:
        import onnxruntime  # type: ignore[import-untyped, unused-ignore]

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # a picture to each core is faster than all cores on one picture
        options.log_severity_level = 4
        try:
            return onnxruntime.InferenceSession(self.home / name, options, providers=["CPUExecutionProvider"])
        except Exception as error:  # its errors share no narrower class
            (self.home / name).unlink(missing_ok=True)
            raise NoModel(f"The vision model could not be loaded, and will be made again next time: {error}") from None

    def picture(self, pixels: Pixels) -> Floats:
        """One at a time: in a batch, pictures would share their rounding, and a vector would depend on the others."""
        square = np.asarray(Image.fromarray(pixels).resize((SIDE, SIDE), Image.Resampling.BICUBIC), np.float32)
        across = SIDE // PATCH
        patches = (square / 127.5 - 1).reshape(across, PATCH, across, PATCH, 3).swapaxes(1, 2)
        return self._run("vision.onnx", patches.reshape(1, across**2, -1))

    def phrase(self, text: str) -> Floats:
        words = " ".join(text.lower().translate(_NO_PUNCTUATION).split())
        tokens = self._tokeniser.encode(words.encode(errors="ignore"))[: TOKENS - 1]
        padded = np.array([tokens + [END] * (TOKENS - len(tokens))], np.int64)
        return self._run("text.onnx", padded)

    def kept_phrases(self, texts: Sequence[str]) -> Floats:
        """One row for each. They are worked out once, and kept beside the model."""
        file = self.home / "phrases.npz"
        known = _read_phrases(file)
        if not known.keys() >= set(texts):
            with locked(self.home / "lock"):
                known = _read_phrases(file)
                self._learn([text for text in dict.fromkeys(texts) if text not in known], known, file)
        return np.array([known[text] for text in texts], np.float32).reshape(-1, WIDTH)

    def _learn(self, texts: Sequence[str], known: dict[str, Floats], file: Path) -> None:
        with ThreadPoolExecutor(threads()) as pool, progress("Learning the vocabulary", len(texts), "words") as advance:
            for batch in batched(texts, PHRASES_AT_ONCE):
                known.update(zip(batch, pool.map(self.phrase, batch), strict=True))
                content = io.BytesIO()
                np.savez(content, texts=np.array(list(known)), vectors=np.array(list(known.values()), np.float16))
                write_atomically(file, content.getvalue())
                advance(len(batch))
        known.update(_read_phrases(file))  # as rounded, so that this run and the next agree


def _read_phrases(file: Path) -> dict[str, Floats]:
    try:
        with np.load(file) as kept:
            return dict(zip(kept["texts"].tolist(), kept["vectors"], strict=True))
    except FileNotFoundError, EOFError, ValueError, BadZipFile:
        return {}


@cache
def model_for(source: Path | None) -> Model:
    return Model(source)


@lru_cache(2)
def _reader(source: Path | None, add: tuple[str, ...], remove: tuple[str, ...]) -> Reader:
    model = model_for(source)
    reader = Reader(adjusted(add, remove), model.kept_phrases)
    if not (model.home / LEARNT).exists():
        (model.home / LEARNT).touch()
    model.rest()
    return reader


def reader_for(settings: Settings) -> Reader:
    """The first call may take minutes: see `is_ready`."""
    return _reader(settings.model, settings.add_subjects, settings.remove_subjects)


def is_ready(settings: Settings) -> bool:
    """Whether the model is set up and has learnt the vocabulary."""
    return is_installed(settings.model) and (home_of(settings.model) / LEARNT).exists()


def see(settings: Settings, jpeg: bytes) -> bytes:
    """A rendition's vector, as it is stored."""
    pixels = np.asarray(Image.open(io.BytesIO(jpeg)).convert("RGB"))
    return model_for(settings.model).picture(pixels).astype(np.float16).tobytes()
