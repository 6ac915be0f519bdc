"""Sieve 1: speakers, those whom they address, and reflexives."""

from collections.abc import Iterable, Iterator

from coref_plugin.rules.discourse import Discourse
from coref_plugin.rules.mention import ParsedMention
from coref_plugin.rules.sieves.base import sieve
from coref_plugin.rules.speakers import subject_of


def _same_voice_or_subject(
    discourse: Discourse,
) -> Iterator[tuple[ParsedMention, Iterable[ParsedMention]]]:
    for mention, candidates in discourse.sharing(lambda m: [m.voice] if m.voice else []):
        if mention.is_reflexive and (subject := subject_of(mention.head)) in discourse.by_head:
            candidates = [*candidates, discourse.by_head[subject]]
        yield mention, candidates


@sieve("speaker", _same_voice_or_subject, every_mention=True)
def speaker(mention: ParsedMention, antecedent: ParsedMention, discourse: Discourse) -> bool:
    """The speaker is "I" and the addressee "you"; a reflexive is the subject of its verb."""
    if mention.voice is None or mention.voice is not antecedent.voice:
        if mention.is_participant or antecedent.is_participant:
            return mention.person == antecedent.person
    return mention.cluster.agrees(antecedent.cluster)
