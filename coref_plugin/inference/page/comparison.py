"""Where predicted clusters part from gold ones, mention by mention."""

from collections import Counter
from dataclasses import replace

from coref_plugin.document import CharSpan, Document
from coref_plugin.errors import CorefError
from coref_plugin.text.spans import with_text


def gold_slices(predicted: Document, gold: Document) -> list[list[CharSpan]]:
    """The gold clusters as slices of the predicted document's text."""
    if gold.text is not None and gold.text == predicted.text:
        return gold.char_clusters or []
    if gold.words != predicted.words:
        raise CorefError(f"document {predicted.id!r}: the gold document has other words")
    return with_text(replace(predicted, clusters=gold.clusters)).char_clusters or []


def align(predicted: list[list[CharSpan]], gold: list[list[CharSpan]]) -> dict[int, int]:
    """For each gold entity that was found, its predicted one: one to one, largest overlap first."""
    gold_of = {span: entity for entity, cluster in enumerate(gold) for span in cluster}
    overlaps = Counter(
        (gold_of[span], entity)
        for entity, cluster in enumerate(predicted)
        for span in cluster
        if span in gold_of
    )
    aligned: dict[int, int] = {}
    taken = set()
    for (gold_entity, entity), _ in overlaps.most_common():
        if gold_entity not in aligned and entity not in taken:
            aligned[gold_entity] = entity
            taken.add(entity)
    return aligned
