"""Taking out tokens that are not words, while mentions keep their place."""

from collections.abc import Callable
from itertools import accumulate

from coref_plugin._util.change_counts import Changes
from coref_plugin.document import Document


def drop_words(
    document: Document, unwanted: Callable[[str], bool], kind: str, changes: Changes
) -> Document:
    """Mentions shrink to the words that they have left. One with none left is dropped."""
    kept = [not unwanted(word) for word in document.words]
    before = list(accumulate(kept, initial=0))
    changes[f"{kind} dropped"] += len(kept) - before[-1]
    clusters = []
    for cluster in document.clusters:
        spans = []
        for first, last in cluster:
            if before[first] == before[last + 1]:
                changes["mentions dropped with them"] += 1
            else:
                changes["mentions shortened"] += not (kept[first] and kept[last])
                spans.append((before[first], before[last + 1] - 1))
        if spans:
            clusters.append(spans)
    keep = iter(kept)
    sentences = [[word for word in sentence if next(keep)] for sentence in document.sentences]
    return Document(document.id, [sentence for sentence in sentences if sentence], clusters)
