"""From a picture's vector to the words that apply to it, each with a degree.

The model's scores rank words well, but their level differs from picture to picture. So a word must come near the
picture's best word, nearer still to its best rival, and above a floor. A broader term has its narrower ones' degree.
"""

from collections.abc import Callable, Collection, Sequence

import numpy as np

from organiser.fuzzy.arrays import Floats
from organiser.subjects.vocabulary import Vocabulary

APPLIES = 0.5
FLOOR = 0.064
BEHIND_BEST = 0.021
BEHIND_RIVAL = 0.008  # a dog is not also a wolf
BEHIND_COMPANION = 0.014  # but a valley may be a forest too
COMPANIONS = {"land", "waters", "sky", "weather", "towns", "people", "views"}
LEEWAY = 0.004  # for each doubling of a word's narrower terms: the model prefers a precise caption to a true one
SOFTNESS = 0.006

# Said of a person, these would wound, so they need far more evidence than other words.
INSULTS = {"ape", "chimpanzee", "gorilla", "monkey", "orangutan"}
INSULT_FLOOR, INSULT_LEAD = 0.08, 0.03

# Photographs score far below these, and a screenshot often shows one, so the benefit of the doubt goes to paperwork.
PAPERWORK_FLOOR, PAPERWORK_BEHIND = 0.05, 0.012
SCREEN_FLOOR, SCREEN_BEHIND = 0.056, 0.06  # where no camera is named, a screen may be nearly filled by a photograph

BEHIND_BEST_PHRASE = 0.013
AMPLE = 0.105  # a phrase that scores this is true, however well some word fits
BEHIND_OWN_WORD = 0.003  # of a horse, "a horse in a field" is true if it does about as well as "a horse"

Subjects = dict[str, float]


class Reader:
    def __init__(self, vocabulary: Vocabulary, vectors_of: Callable[[Sequence[str]], Floats]) -> None:
        subjects = list(vocabulary.values())
        self.vocabulary, self.words = vocabulary, list(vocabulary)
        self.prompts = vectors_of([prompt for each in subjects for prompt in each.prompts])
        self.first_prompts = np.cumsum([0] + [len(each.prompts) for each in subjects[:-1]])
        self.column = {word: at for at, word in enumerate(self.words)}
        self.broader = [[self.column[word] for word in each.broader] for each in subjects]
        self.sets = np.unique([each.rivals for each in subjects], return_inverse=True)[1]
        self.behind_rival = np.array([BEHIND_COMPANION if s.rivals in COMPANIONS else BEHIND_RIVAL for s in subjects])
        narrower = np.bincount([at for each in self.broader for at in each], minlength=len(subjects))
        self.leeway = LEEWAY * np.log2(1 + np.minimum(narrower, 15))
        self.insults = np.isin(self.words, list(INSULTS))
        self.people = np.array([each.rivals == "people" for each in subjects])
        self.paper = np.array([each.rivals == "paperwork" for each in subjects])

    def scores(self, vectors: Floats) -> Floats:
        """A row for each picture and a column for each word."""
        scores: Floats = np.maximum.reduceat(vectors.astype(np.float32) @ self.prompts.T, self.first_prompts, axis=1)
        return scores

    def subjects(self, vectors: Floats, has_camera: Sequence[bool], wrong: Sequence[Collection[str]]) -> list[Subjects]:
        """Best first. `wrong` has, for each picture, the words that its owner has struck out."""
        scores = self.scores(vectors)
        doubtful = scores < np.maximum(INSULT_FLOOR, _best(scores, self.people) + INSULT_LEAD)
        scores[doubtful & self.insults] = -1
        photographic = _best(scores, ~self.paper)
        bar = np.maximum(PAPERWORK_FLOOR, photographic - PAPERWORK_BEHIND)
        screen = ~np.array(has_camera)[:, None] & (np.array(self.words) == "screenshot")
        bar = np.where(screen, np.minimum(bar, np.maximum(SCREEN_FLOOR, photographic - SCREEN_BEHIND)), bar)
        paperwork = _soft(scores - bar) * (scores == _best(scores, self.paper))

        rivals = np.empty_like(scores)
        for each in range(self.sets.max() + 1):
            rivals[:, self.sets == each] = _best_other(scores[:, self.sets == each])
        scores, others = scores + self.leeway, _best_other(scores)
        margins = scores - FLOOR, scores - others + BEHIND_BEST, scores - rivals + self.behind_rival
        degrees = np.prod([_soft(margin) for margin in margins], axis=0)
        degrees = np.where(self.paper, paperwork, degrees)
        return list(map(self._with_broader, degrees, wrong, strict=False))

    def _with_broader(self, degrees: Floats, wrong: Collection[str]) -> Subjects:
        found: Subjects = {}
        for at in np.flatnonzero(degrees >= APPLIES).tolist():
            words = [self.words[each] for each in (at, *self.broader[at])]
            if not any(word in wrong for word in words):  # what is no dog is no puppy either
                for word in words:
                    found[word] = max(found.get(word, 0), round(float(degrees[at]), 2))
        return dict(sorted(found.items(), key=lambda pair: -pair[1]))


def phrase_degrees(vectors: Floats, best: Floats, wordings: Floats, own_words: Floats, has_one: np.ndarray) -> Floats:
    """For a phrase outside the vocabulary. `best` is each picture's highest score in the vocabulary.

    `own_words` are the vectors of the subjects that the phrase mentions, and `has_one` says which pictures have any.
    """
    scores, plain = ((vectors @ each.T).max(axis=1, initial=-1) for each in (wordings, own_words))
    bar = np.minimum(best - BEHIND_BEST_PHRASE, AMPLE)
    bar = np.where(has_one, np.minimum(bar, plain - BEHIND_OWN_WORD), bar)
    degrees: Floats = _soft(scores - FLOOR + has_one * BEHIND_BEST_PHRASE) * _soft(scores - bar)
    return degrees


def _soft(margins: Floats) -> Floats:
    degrees: Floats = (1 + np.tanh(margins / (2 * SOFTNESS))) / 2
    return degrees


def _best(scores: Floats, among: np.ndarray) -> Floats:
    best: Floats = scores[:, among].max(axis=1, keepdims=True, initial=-1)
    return best


def _best_other(scores: Floats) -> Floats:
    """For each cell, the highest of the other cells in its row."""
    second, first = np.sort(np.pad(scores, ((0, 0), (1, 0)), constant_values=-1), axis=1)[:, -2:].T[:, :, None]
    others: Floats = np.where(scores == first, second, first)
    return others
