"""Which documents to label next."""

from collections.abc import Iterable
from statistics import mean

from coref_plugin.inference.result import Result


def least_sure_first(results: Iterable[Result]) -> list[str]:
    """The documents' ids, by the mean confidence of their links. Those with no link come last."""
    scored = [(_sureness(result), result.document.id) for result in results]
    return [id for _, id in sorted(scored, key=lambda pair: pair[0])]


def _sureness(result: Result) -> float:
    links = [mention.confidence for cluster in result.clusters for mention in cluster.mentions[1:]]
    return mean(links or [1.0])
