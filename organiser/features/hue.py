"""The descriptors of Ban, Lv and Chen: hue histograms, and their RGB baseline."""

import cv2
import numpy as np

from organiser.fuzzy.arrays import Integers, Pixels, Vectors

HUE_BINS = 180
RGB_BINS = 128
NO_HUE = 0
# Hues are fractions with denominators up to 255, so this settles float error at halves and moves no other.
_HALF_UP = 0.501


def hue_degrees(pixels: Pixels) -> Integers:
    """Table I, to the nearest degree from 1 to 360. Grey, where it gives 0/0, is NO_HUE."""
    hue, saturation, _ = cv2.split(cv2.cvtColor(pixels.astype(np.float32), cv2.COLOR_RGB2HSV))
    degrees = (hue + _HALF_UP).astype(np.uint16)
    degrees[degrees == 0] = 360
    degrees[saturation == 0] = NO_HUE
    return degrees


def hue_histogram(pixels: Pixels, splits: int = 0) -> Vectors:
    """Bin k is the share of pixels at 2k-1 or 2k degrees, for each of 2^splits tiles in turn."""
    tiles = [
        tile
        for band in np.array_split(hue_degrees(pixels), 2 ** (splits // 2), axis=0)
        for tile in np.array_split(band, 2 ** (splits - splits // 2), axis=1)
    ]
    shares = [
        np.bincount(tile.ravel(), minlength=361)[1:].reshape(HUE_BINS, 2).sum(axis=1) / max(tile.size, 1)
        for tile in tiles
    ]
    return np.concatenate(shares).astype(np.float32)


def rgb_histogram(pixels: Pixels) -> Vectors:
    """Three histograms, each a third of its size, so that their L1 distance is the paper's DEF."""
    counts = [cv2.calcHist([pixels], [channel], None, [RGB_BINS], [0, 256]).ravel() for channel in range(3)]
    return np.asarray(np.concatenate(counts) / pixels.size, np.float32)
