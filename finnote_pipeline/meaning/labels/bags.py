"""Bags of hashed words, which are all that the networks of labels and of concepts are told."""

import zlib
from collections.abc import Collection, Iterable
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

BUCKETS = 1 << 15  # 0 pads a bag
BAG = 48
INPUTS = ["bags", "members"]

Bag = tuple[int, ...]


@lru_cache(maxsize=1 << 15)
def hash_token(token: str) -> int:
    return 1 + zlib.crc32(token.encode()) % (BUCKETS - 1)


def to_bag(ids: Iterable[int]) -> Bag:
    return tuple(dict.fromkeys(ids))[:BAG]


def padded(bags: Collection[Bag]) -> NDArray[np.int64]:
    words = np.zeros((len(bags), BAG), np.int64)
    for at, ids in enumerate(bags):
        words[at, : len(ids)] = ids
    return words


def to_arrays(examples: Iterable[Iterable[Bag]]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """The words of each distinct bag, and the bags of each example."""
    places: dict[Bag, int] = {}
    members = [[places.setdefault(bag, len(places)) for bag in example] for example in examples]
    return padded(places), np.array(members, np.int64)
