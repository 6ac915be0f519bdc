"""All that `coref score` reports, from files."""

import logging
from typing import Any

from coref_plugin import formats
from coref_plugin._util.files import AnyPath
from coref_plugin.errors import CorefError
from coref_plugin.scoring import breakdown
from coref_plugin.scoring.bootstrap import paired_bootstrap
from coref_plugin.scoring.corpus import count_pairs
from coref_plugin.scoring.counts import summarise
from coref_plugin.scoring.pairing import Pair, pair_documents, settle_repeats

logger = logging.getLogger(__name__)


def score_files(
    gold: AnyPath,
    predicted: AnyPath,
    *,
    singletons: bool | str = True,
    like_reference: bool = False,
    by_link_type: bool = False,
    by_length: bool = False,
    baseline: AnyPath | None = None,
    metric: str = "conll",
    samples: int = 10_000,
    seed: int = 0,
    **options: Any,
) -> tuple[dict[str, Any], int]:
    """The scores, and the number of documents. `options` are those of `formats.read`, for gold."""
    keys = list(formats.read(gold, **options))
    shared = {key: options[key] for key in ("language", "relations") if key in options}

    def paired(path: AnyPath) -> list[Pair]:
        documents = list(formats.read(path, **shared))
        try:
            pairs = pair_documents(keys, documents, check_words=not like_reference)
        except CorefError as error:
            raise CorefError(f"{path} does not match {gold}: {error}") from None
        if not any(document.clusters for document in documents):
            logger.warning("%s holds no mention at all", path)
        return settle_repeats(pairs, str(path), merge_gold=not like_reference)

    pairs = paired(predicted)
    if not any(document.clusters for document in keys):
        logger.warning("%s holds no mention at all", gold)
    counts = count_pairs(pairs, singletons)
    scores = summarise(counts.sum(0))
    if by_link_type:
        scores["by_link_type"] = breakdown.by_link_type(pairs)
    if by_length:
        scores["by_length"] = breakdown.by_length([len(key.words) for key, _ in pairs], counts)
    if baseline:
        others = count_pairs(paired(baseline), singletons)
        settings: dict[str, Any] = {"metric": metric, "samples": samples, "seed": seed}
        scores["bootstrap"] = settings | paired_bootstrap(counts, others, **settings)
    return scores, len(pairs)
