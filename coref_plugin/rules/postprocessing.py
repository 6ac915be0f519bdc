"""From the sieves' clusters to those that a corpus would write down."""

from coref_plugin.document import Span
from coref_plugin.rules.attributes import is_person_or_place
from coref_plugin.rules.discourse import Discourse
from coref_plugin.rules.mention import Cluster, ParsedMention


def final_clusters(discourse: Discourse, singletons: bool) -> list[list[Span]]:
    """Clusters in order of first mention, each in text order."""
    conventions = discourse.conventions
    kept: dict[Cluster, list[Span]] = {}
    apart: list[list[Span]] = []
    for mention in discourse.mentions:
        if mention.is_relative or mention.is_role:
            continue
        cluster = mention.cluster
        if conventions.people_and_places and not is_person_or_place(
            cluster.representative, discourse.lexicon
        ):
            continue
        if conventions.keep_predicates or not _restates(mention, discourse):
            kept.setdefault(cluster, []).append(mention.span)
        elif not conventions.whole_appositions:
            apart.append([mention.span])
    clusters = sorted(sorted(spans) for spans in (*kept.values(), *apart))
    return [spans for spans in clusters if singletons or len(spans) > 1]


def _restates(mention: ParsedMention, discourse: Discourse) -> bool:
    """An appositive or a predicate nominal."""
    word = mention.head
    if mention.is_pronoun or mention.voice or word.head is None:
        return False
    if word.dep == "attr":
        return word.head.child("nsubj") is not None
    governor = discourse.by_head.get(word.head)
    return word.dep == "appos" and governor is not None and governor.cluster is mention.cluster
