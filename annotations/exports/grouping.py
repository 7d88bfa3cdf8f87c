"""Put checks that share a key in one group, and each group in one split."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence

from scipy.cluster.hierarchy import DisjointSet

from annotations.exports.fingerprints import PICTURE, PictureIndex
from annotations.models import Split

SHARES = {Split.TRAIN: 0.7, Split.VALIDATION: 0.15, Split.TEST: 0.15}


class Groups:
    def __init__(self, placed: Iterable[tuple[str, Sequence[str]]]) -> None:
        """Start from the split and the keys of every check that has been placed."""
        self._sets, self._pictures = DisjointSet(SHARES), PictureIndex()
        self._sizes: Counter[str] = Counter()
        for split, keys in placed:
            self._sizes[split] += 1
            self._join([split, *keys])

    def place(self, new: Mapping[int, Sequence[str]], earlier: Mapping[int, str]) -> dict[int, str]:
        """A split for each new check. One with an `earlier` split keeps it, or is excluded."""
        splits: dict[int, str] = {}
        for check_id, keys in new.items():
            ties = [*keys, *(near for key in keys if key[0] == PICTURE for near in self._pictures.near(key))]
            ties += [earlier[check_id]] if check_id in earlier else []
            if len(self._splits_reached(ties)) > 1:
                splits[check_id] = Split.EXCLUDED
            else:
                self._join(ties)
        groups = defaultdict(list)
        for check_id, keys in new.items():
            if check_id not in splits:
                groups[self._sets[keys[0]]].append(check_id)
        # Shuffled, so that no pattern in a file's order reaches the splits, but the same on every run.
        for members in sorted(groups.values(), key=lambda ids: _shuffled(new[ids[0]][0])):
            reached = self._splits_reached(new[members[0]])
            split = reached[0] if reached else self._neediest(len(members))
            self._sizes[split] += len(members)
            splits |= dict.fromkeys(members, split)
        return splits

    def _join(self, keys: Sequence[str]) -> None:
        for key in keys:
            if key not in self._sets:
                self._sets.add(key)
                if key[0] == PICTURE:
                    self._pictures.add(key)
            self._sets.merge(keys[0], key)

    def _splits_reached(self, keys: Sequence[str]) -> list[Split]:
        roots = {self._sets[key] for key in keys if key in self._sets}
        return [split for split in SHARES if self._sets[split] in roots]

    def _neediest(self, size: int) -> Split:
        total = self._sizes.total() + size
        return max(SHARES, key=lambda split: SHARES[split] * total - self._sizes[split])


def _shuffled(key: str) -> bytes:
    return hashlib.sha256(key.encode()).digest()
