"""Trees from scikit-learn and LightGBM, kept as plain arrays so that loading them needs neither."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import nn

from verifier.labels import Label
from verifier.systems.examples import Rows

LABELS = list(Label)
LEAF = -1


class Node(NamedTuple):
    """A row goes left if its feature is at most the threshold. Children come after their parent."""

    feature: int
    threshold: float
    left: int
    right: int
    value: np.ndarray  # What a leaf adds to each label's score.


def label_numbers(rows: Rows) -> list[int]:
    return [LABELS.index(Label(row.label or "")) for row in rows]


class Trees(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.arrays: dict[str, np.ndarray] = {}

    def copy_scikit_learn(self, trees: Sequence[Any], classes: Sequence[int]) -> None:
        """`scores` will be the trees' mean probabilities."""

        def nodes(tree: Any) -> list[Node]:
            values = np.zeros((tree.node_count, len(LABELS)))
            values[:, classes] = tree.value[:, 0] / len(trees)
            return list(
                map(Node, tree.feature, tree.threshold, tree.children_left, tree.children_right, values)
            )

        self._keep([nodes(tree.tree_) for tree in trees])

    def copy_lightgbm(self, booster: Any) -> None:
        """`scores` will be logits. Each round of boosting has one tree per label."""

        def nodes(tree: dict[str, Any]) -> list[Node]:
            found, waiting = [], [tree["tree_structure"]]
            unit = np.eye(len(LABELS))[tree["tree_index"] % len(LABELS)]
            for node in waiting:
                if "leaf_value" in node:
                    found.append(Node(0, 0, LEAF, LEAF, unit * node["leaf_value"]))
                else:
                    found.append(
                        Node(
                            node["split_feature"], node["threshold"], len(waiting), len(waiting) + 1, unit * 0
                        )
                    )
                    waiting += [node["left_child"], node["right_child"]]
            return found

        self._keep([nodes(tree) for tree in booster.dump_model()["tree_info"]])

    def _keep(self, trees: list[list[Node]]) -> None:
        sizes = [len(tree) for tree in trees]
        roots = np.cumsum([0, *sizes[:-1]])
        columns = zip(*(node for tree in trees for node in tree), strict=True)
        feature, threshold, left, right, value = map(np.array, columns)
        children = np.where(left == LEAF, LEAF, np.stack([left, right]) + np.repeat(roots, sizes))
        self.arrays = {
            "roots": roots,
            "feature": feature.clip(0),
            "threshold": threshold.astype(float),
            "children": children,
            "value": value.astype(np.float32),
        }

    def scores(self, features: np.ndarray) -> np.ndarray:
        feature, threshold, children = (self.arrays[name] for name in ("feature", "threshold", "children"))
        at = np.tile(self.arrays["roots"], (len(features), 1))
        while (inner := children[0, at] != LEAF).any():
            rightwards = np.take_along_axis(features.astype(np.float32), feature[at], 1) > threshold[at]
            at = np.where(inner, children[rightwards.astype(int), at], at)
        return self.arrays["value"][at].sum(1, dtype=float)

    def _save_to_state_dict(self, destination: dict[str, Any], prefix: str, *_: Any) -> None:
        destination |= {prefix + name: torch.from_numpy(array) for name, array in self.arrays.items()}

    def _load_from_state_dict(self, state: dict[str, Any], prefix: str, *_: Any) -> None:
        names = ("roots", "feature", "threshold", "children", "value")
        self.arrays = {name: state[prefix + name].numpy() for name in names}
        children = self.arrays["children"]
        # A tree that led back on itself would never be left.
        if ((children <= np.arange(children.shape[1])) & (children[0] != LEAF)).any():
            raise ValueError("one of its trees has a loop.")
