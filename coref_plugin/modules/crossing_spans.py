"""The pruning of Lee et al. (2017), which keeps no two spans that partly overlap."""

from torch import Tensor


def best_without_crossing(spans: Tensor, scores: Tensor, count: int) -> Tensor:
    """Indices, in order, of up to `count` spans, taken best first. Spans may nest."""
    bounds = spans.tolist()
    words = max(last for _, last in bounds) + 1
    # For each word, how far the kept spans that begin there reach, and those that end there.
    reach_right, reach_left = list(range(words)), list(range(words))
    kept: list[int] = []
    for index in scores.argsort(descending=True, stable=True).tolist():
        first, last = bounds[index]
        if max(reach_right[first + 1 : last + 1], default=last) > last:
            continue
        if min(reach_left[first:last], default=first) < first:
            continue
        reach_right[first] = max(reach_right[first], last)
        reach_left[last] = min(reach_left[last], first)
        kept.append(index)
        if len(kept) == count:
            break
    return spans.new_tensor(sorted(kept))
