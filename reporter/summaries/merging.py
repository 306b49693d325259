"""How the summaries of two sets of rows become the summary of both."""

from collections.abc import Iterable, Sequence
from typing import Any, TypeVar

import numpy as np
from msgspec import Struct
from msgspec.structs import asdict

from reporter.summaries.batch import Array

Total = TypeVar("Total")
FAN_IN = 16


def merge(parts: Sequence[Any]) -> Any:
    """Numbers and arrays add up, containers merge member by member, and a class may define `merged`."""
    first = parts[0]
    if first is None or len(parts) == 1:
        return first
    if hasattr(first, "merged"):
        return first.merged(parts)
    if isinstance(first, Struct):
        return type(first)(**merge([asdict(part) for part in parts]))
    if isinstance(first, dict):
        keys = dict.fromkeys(key for part in parts for key in part)
        return {key: merge([part[key] for part in parts if key in part]) for key in keys}
    if isinstance(first, list):
        return [merge(members) for members in zip(*parts, strict=True)]
    if isinstance(first, frozenset):
        return first.union(*parts)
    return sum(parts[1:], first)


def merge_stream(parts: Iterable[Total]) -> Total:
    """Merge in a tree as the parts arrive, so that few are held and none is merged often."""
    tiers: list[list[Total]] = [[]]
    for part in parts:
        tiers[0].append(part)
        for height, tier in enumerate(tiers):
            if len(tier) == FAN_IN:
                if height + 1 == len(tiers):
                    tiers.append([])
                tiers[height + 1].append(merge(tier))
                tier.clear()
    return merge([part for tier in reversed(tiers) for part in tier])


class Extent(Struct, frozen=True):
    low: float = np.inf
    high: float = -np.inf

    @classmethod
    def of(cls, values: Array) -> "Extent":
        """The range of the values that are not NaN."""
        if not len(values):
            return cls()
        low = float(values.min())
        return cls.of(values[~np.isnan(values)]) if np.isnan(low) else cls(low, float(values.max()))

    @classmethod
    def merged(cls, parts: Sequence["Extent"]) -> "Extent":
        return cls(min(part.low for part in parts), max(part.high for part in parts))

    @property
    def magnitude(self) -> float:
        return max(-self.low, self.high)

    def within(self, low: float, high: float) -> bool:
        return low <= self.low and self.high <= high


class SparseSums(Struct, frozen=True):
    """Sums for the keys that occur, where a slot for every possible key would be too many."""

    keys: Array  # ascending
    sums: Array  # a row per quantity, a column per key

    @classmethod
    def of(cls, keys: Array, quantities: Iterable[Array | None]) -> "SparseSums":
        """A quantity of None counts the rows."""
        low = int(keys.min())
        if keys.max() - low <= 4 * len(keys):
            slot = keys - low
            rows = np.bincount(slot)
            sums = [(rows if each is None else np.bincount(slot, each))[rows > 0] for each in quantities]
            return cls(np.flatnonzero(rows) + low, np.array(sums, float))
        distinct, slot = np.unique(keys, return_inverse=True)
        return cls(distinct, np.array([np.bincount(slot, each) for each in quantities], float))

    @classmethod
    def merged(cls, parts: Sequence["SparseSums"]) -> "SparseSums":
        return cls.of(np.concatenate([part.keys for part in parts]), np.hstack([part.sums for part in parts]))
