"""All that `coref score` reports, from files."""

import logging
from typing import Any

from coref_plugin import formats
from coref_plugin._util.files import AnyPath
from coref_plugin.errors import CorefError
from coref_plugin.formats.reading import warn_of_skipped
from coref_plugin.scoring import breakdown
from coref_plugin.scoring.bootstrap import paired_bootstrap
from coref_plugin.scoring.corpus import count_pairs
from coref_plugin.scoring.counts import summarise
from coref_plugin.scoring.pairing import Pair, pair_documents, settle_repeats

logger = logging.getLogger(__name__)

SHARED_OPTIONS = ("language", "relations", "skip_bad", "find_speakers")
"""The options of reading that hold for predictions too."""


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
    shared = {key: options[key] for key in SHARED_OPTIONS if key in options}
    on_bad = warn_of_skipped if options.get("skip_bad") is True else options.get("skip_bad") or None

    def paired(path: AnyPath) -> dict[str, Pair]:
        documents = list(formats.read(path, predicted=True, **shared))
        try:
            pairs = pair_documents(keys, documents, check_words=not like_reference, on_bad=on_bad)
        except CorefError as error:
            raise CorefError(f"{path} does not match {gold}: {error}") from None
        if not any(document.clusters for document in documents):
            logger.warning("%s holds no mention at all", path)
        settled = settle_repeats(pairs, str(path), merge_gold=not like_reference)
        return {pair[0].id: pair for pair in settled}

    systems = [paired(path) for path in (predicted, baseline) if path]
    scored = [key for key in keys if all(key.id in system for system in systems)]
    if not scored:
        raise CorefError("every document was skipped, so there is nothing to score")
    if len(scored) < len(keys):
        logger.warning("scoring %d of the %d gold documents that were read", len(scored), len(keys))
    pairs = [systems[0][key.id] for key in scored]
    if not any(document.clusters for document in keys):
        logger.warning("%s holds no mention at all", gold)
    counts = count_pairs(pairs, singletons)
    scores = summarise(counts.sum(0))
    if by_link_type:
        scores["by_link_type"] = breakdown.by_link_type(pairs)
    if by_length:
        scores["by_length"] = breakdown.by_length([len(key.words) for key in scored], counts)
    if baseline:
        others = count_pairs((systems[1][key.id] for key in scored), singletons)
        settings: dict[str, Any] = {"metric": metric, "samples": samples, "seed": seed}
        scores["bootstrap"] = settings | paired_bootstrap(counts, others, **settings)
    return scores, len(pairs)
