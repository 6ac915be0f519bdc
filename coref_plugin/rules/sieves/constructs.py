"""Sieve 4: constructions that state an identity."""

from collections.abc import Iterable, Iterator

from coref_plugin.rules.attributes import PLACES
from coref_plugin.rules.detection import modified_noun
from coref_plugin.rules.discourse import Discourse
from coref_plugin.rules.lexicon import Lexicon
from coref_plugin.rules.mention import ParsedMention
from coref_plugin.rules.parsing import Word
from coref_plugin.rules.sieves.base import sieve


def is_appositive(mention: ParsedMention, other: ParsedMention) -> bool:
    """As in "Ann, the cook", but neither "Ann, Tom" nor "Paris, France"."""
    return (
        mention.head.dep == "appos"
        and not mention.is_pronoun
        and mention.head.head is other.head
        and not mention.kind == other.kind == "proper"
        and mention.label not in PLACES
        and mention.cluster.agrees(other.cluster)
    )


def is_predicate(mention: ParsedMention, subject: ParsedMention) -> bool:
    """As in "Ann is the cook", but not "Ann is not the cook"."""
    verb = mention.head.head
    return (
        mention.head.dep == "attr"
        and not mention.is_pronoun
        and verb is not None
        and verb.lemma == "be"
        and verb.child("nsubj") is subject.head
        and verb.child("neg") is None
        and mention.cluster.agrees(subject.cluster)
    )


def is_role(role: ParsedMention, name: ParsedMention) -> bool:
    """As in "actress Ann Gray"."""
    return role.is_role and role.head.head is name.head and role.cluster.agrees(name.cluster)


def is_relative_pronoun(pronoun: ParsedMention, noun: ParsedMention) -> bool:
    return pronoun.is_relative and modified_noun(pronoun.head) is noun.head


def is_acronym(short: ParsedMention, long: ParsedMention) -> bool:
    return (
        _acronym(short) is not None
        and _acronym(short) == _capitals(long)
        and all(word.text != short.head.text for word in long.words)
    )


def is_demonym(short: ParsedMention, place: ParsedMention, lexicon: Lexicon) -> bool:
    """As in "France" and "the French"; "Oregon" and "Ore."."""
    return _place_of(short, lexicon) == _bare(place)


def _bare(mention: ParsedMention) -> str:
    return mention.text.removeprefix("the ")


def _place_of(mention: ParsedMention, lexicon: Lexicon) -> str | None:
    text = _bare(mention)
    return lexicon.places_by_demonym.get(text) or lexicon.states_by_abbreviation.get(text)


def _acronym(mention: ParsedMention) -> str | None:
    text = mention.head.text
    return text if _bare(mention) == text.lower() and text.isupper() and len(text) > 1 else None


def _capitals(mention: ParsedMention) -> str:
    words = mention.words[mention.words[0].lower == "the" :]
    return "".join(letter for word in words for letter in word.text if letter.isupper())


def _governor(mention: ParsedMention) -> Word | None:
    """The head of the phrase that an appositive, predicate, role or relative pronoun restates."""
    word = mention.head
    if mention.is_relative:
        return modified_noun(word)
    if word.dep == "attr" and word.head is not None:
        return word.head.child("nsubj")
    return word.head if word.dep == "appos" or mention.is_role else None


def _governors_and_aliases(
    discourse: Discourse,
) -> Iterator[tuple[ParsedMention, Iterable[ParsedMention]]]:
    def aliases(mention: ParsedMention) -> list[str]:
        if mention.kind != "proper":
            return []
        return [_capitals(mention), _place_of(mention, discourse.lexicon) or _bare(mention)]

    for mention, candidates in discourse.sharing(aliases):
        if mention.kind != "list" and (governor := _governor(mention)) in discourse.by_head:
            candidates = [discourse.by_head[governor], *candidates]
        yield mention, candidates


@sieve("precise_constructs", _governors_and_aliases, every_mention=True, obeys_bans=False)
def precise_constructs(
    mention: ParsedMention, antecedent: ParsedMention, discourse: Discourse
) -> bool:
    return (
        is_appositive(mention, antecedent)
        or is_predicate(mention, antecedent)
        or is_role(mention, antecedent)
        or is_relative_pronoun(mention, antecedent)
        or is_acronym(mention, antecedent)
        or is_acronym(antecedent, mention)
        or is_demonym(mention, antecedent, discourse.lexicon)
        or is_demonym(antecedent, mention, discourse.lexicon)
    )
