"""The exact regions of a decision tree that was fitted on two features."""

from collections.abc import Iterator
from typing import Any

from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

Range = tuple[float, float]

LEAF = -1  # what scikit-learn gives as the child of a node that has none


def leaf_rectangles(
    model: DecisionTreeClassifier | DecisionTreeRegressor, x_range: Range, y_range: Range
) -> dict[str, list[Any]]:
    """Columns x, x2, y, y2 and predicted, with a row for each leaf that reaches into the ranges."""
    tree = model.tree_
    if isinstance(model, DecisionTreeClassifier):
        predictions = model.classes_[tree.value[:, 0].argmax(axis=1)].tolist()
    else:
        predictions = tree.value[:, 0, 0].tolist()

    def leaves(node: int, box: list[Range]) -> Iterator[tuple[Any, ...]]:
        if any(low >= high for low, high in box):
            return
        if tree.children_left[node] == LEAF:
            yield *box[0], *box[1], predictions[node]
            return
        feature, cut = tree.feature[node], float(tree.threshold[node])
        low, high = box[feature]
        below, above = list(box), list(box)
        below[feature], above[feature] = (low, min(cut, high)), (max(cut, low), high)
        yield from leaves(tree.children_left[node], below)
        yield from leaves(tree.children_right[node], above)

    columns = zip(*leaves(0, [x_range, y_range]), strict=True)
    return dict(zip(["x", "x2", "y", "y2", "predicted"], map(list, columns), strict=True))
