"""Sieve 10: a pronoun takes the most salient candidate that agrees with it."""

from collections.abc import Iterable, Iterator

from coref_plugin.rules.discourse import Discourse
from coref_plugin.rules.mention import ParsedMention
from coref_plugin.rules.sieves.base import sieve

# In sentences. The longer reach is for "we", and for "he" or "she" to someone of known gender.
REACH = 3
LONG_REACH = 15


def remoteness(pronoun: ParsedMention, candidate: ParsedMention) -> float:
    """Distance in sentences, less what makes a candidate salient. Weights are from dev data."""
    gender_unknown = pronoun.person in ("he", "she") and not candidate.cluster.values["gender"]
    return (
        (pronoun.sentence - candidate.sentence)
        + (pronoun.head.index - candidate.head.index) / 40
        + 1.5 * (candidate.turn.quoted != pronoun.turn.quoted)
        + 1.1 * gender_unknown
        - 0.6 * candidate.head.dep.startswith("nsubj")
        - 0.6 * (candidate.person == pronoun.person)
        - 0.6 * (len(candidate.cluster.mentions) > 1)
    )


def _by_salience(discourse: Discourse) -> Iterator[tuple[ParsedMention, Iterable[ParsedMention]]]:
    """Speakers and addressees are found at any distance."""
    for mention, same_voice in discourse.sharing(lambda m: [m.voice] if m.voice else []):
        if mention.person in ("I", "you"):
            yield mention, same_voice
        elif mention.person and mention is mention.cluster.first:
            nearby = discourse.nearby(mention, LONG_REACH)
            yield mention, sorted(nearby, key=lambda candidate: remoteness(mention, candidate))


@sieve("pronouns", _by_salience)
def pronouns(mention: ParsedMention, antecedent: ParsedMention, discourse: Discourse) -> bool:
    if not mention.cluster.representative.is_pronoun or antecedent.is_role:
        return False
    if not mention.cluster.agrees(antecedent.cluster):
        return False
    if mention.person in ("I", "you"):
        return True
    if mention.person == "we":
        return antecedent.person == "we" and mention.turn.speaker is antecedent.turn.speaker
    if antecedent.is_pronoun and antecedent.person != mention.person:
        return False
    is_near = mention.sentence - antecedent.sentence <= REACH
    if mention.person in ("it", "they"):
        return is_near
    if antecedent.text in discourse.lexicon.places_by_demonym:
        return False
    return is_near or bool(antecedent.cluster.values["gender"])
