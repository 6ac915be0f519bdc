"""The paired bootstrap over documents: is one system's gain over another more than chance?"""

import numpy as np

from coref_plugin.errors import CorefError
from coref_plugin.scoring.counts import Counts, measure

MAX_SAMPLES = 1_000_000


def paired_bootstrap(
    system: Counts, baseline: Counts, *, metric: str = "conll", samples: int = 10_000, seed: int = 0
) -> dict[str, float]:
    """Compare two systems' per-document counts, which must be in the same order.

    The p-value is two-sided: twice the share of resampled gains on the far side of zero, so it is
    below 0.05 just when the 95% interval from `low` to `high` leaves out zero.
    """
    documents = len(system)
    if documents < 2:
        raise CorefError("the bootstrap resamples documents, so it needs at least two")
    if not 1 <= samples <= MAX_SAMPLES:
        raise CorefError(f"the bootstrap takes from 1 to {MAX_SAMPLES:,} samples, not {samples}")
    if seed < 0:
        raise CorefError(f"the seed cannot be negative, and is {seed}")

    def f1(counts: Counts, weights: Counts) -> Counts:
        return measure(np.tensordot(weights, counts, 1), metric)[..., 2]

    random = np.random.default_rng(seed)
    batch = max(1, 200_000 // documents)
    batches = []
    for done in range(0, samples, batch):
        draws = random.multinomial(
            documents, np.full(documents, 1 / documents), min(batch, samples - done)
        ).astype(np.float64)
        batches.append(f1(system, draws) - f1(baseline, draws))
    gains = np.concatenate(batches).round(12)
    far_side = min(np.sum(gains <= 0), np.sum(gains >= 0))
    low, high = np.quantile(gains, [0.025, 0.975])
    ours, theirs = (float(f1(counts, np.ones(documents))) for counts in (system, baseline))
    return {
        "f1": ours,
        "baseline_f1": theirs,
        "gain": ours - theirs,
        "low": float(low),
        "high": float(high),
        "p_value": min(1.0, float(2 * (far_side + 1) / (samples + 1))),
    }
