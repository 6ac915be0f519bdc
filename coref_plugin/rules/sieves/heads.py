"""Sieves 5 to 9: the same head word, under ever weaker conditions."""

from collections.abc import Iterator

from coref_plugin.rules.attributes import PLACES, name_words
from coref_plugin.rules.discourse import Discourse
from coref_plugin.rules.lexicon import Lexicon
from coref_plugin.rules.mention import ParsedMention
from coref_plugin.rules.sieves.base import sharing, sieve

STOP_WORDS = {"the", "this", "that", "these", "those", "'s"}
CONTENT_TAGS = ("NN", "JJ", "CD", "VB")
PREFIX = 3


def _head(mention: ParsedMention) -> list[str]:
    return [mention.head.lower] if mention.kind in ("proper", "nominal") else []


def _name_prefixes(mention: ParsedMention) -> list[str]:
    names = name_words(mention) if mention.kind == "proper" else []
    return [word.lower[:PREFIX] for word in names]


def _same_head_pairs(
    mention: ParsedMention, antecedent: ParsedMention
) -> Iterator[tuple[ParsedMention, ParsedMention]]:
    yield mention, antecedent
    best = mention.cluster.representative, antecedent.cluster.representative
    if best[0].head.lower == best[1].head.lower:
        yield best


def includes_words(mention: ParsedMention, antecedent: ParsedMention, lexicon: Lexicon) -> bool:
    """The mention's cluster says nothing that the antecedent's has not said."""
    ignored = (STOP_WORDS, lexicon["titles"], lexicon["company_suffixes"], {mention.head.lower})
    return all(
        word in antecedent.cluster.words or any(word in words for words in ignored)
        for word in mention.cluster.words
    )


def has_compatible_modifiers(
    mention: ParsedMention, antecedent: ParsedMention, lexicon: Lexicon
) -> bool:
    """The later phrase adds no content word, and drops none such as "northern"."""
    later = {word.lower for word in mention.words if word.tag.startswith(CONTENT_TAGS)}
    earlier = {word.lower for word in antecedent.words}
    return later - lexicon["titles"] <= earlier and not (earlier - later) & lexicon["directions"]


def _may_match(mention: ParsedMention, antecedent: ParsedMention) -> bool:
    """Without this, "Mr. Gray" would be "Mrs. Gray"."""
    return not mention.is_role and mention.cluster.agrees(antecedent.cluster)


@sieve("strict_head_a", sharing(_head))
def strict_head_a(mention: ParsedMention, antecedent: ParsedMention, discourse: Discourse) -> bool:
    """The same head, word inclusion and compatible modifiers."""
    return strict_head_b(mention, antecedent, discourse) and strict_head_c(
        mention, antecedent, discourse
    )


@sieve("strict_head_b", sharing(_head))
def strict_head_b(mention: ParsedMention, antecedent: ParsedMention, discourse: Discourse) -> bool:
    """The same head and word inclusion."""
    return _may_match(mention, antecedent) and includes_words(
        mention, antecedent, discourse.lexicon
    )


@sieve("strict_head_c", sharing(_head))
def strict_head_c(mention: ParsedMention, antecedent: ParsedMention, discourse: Discourse) -> bool:
    """The same head and compatible modifiers."""
    return _may_match(mention, antecedent) and all(
        has_compatible_modifiers(later, earlier, discourse.lexicon)
        for later, earlier in _same_head_pairs(mention, antecedent)
    )


@sieve("proper_head", sharing(_head))
def proper_head(mention: ParsedMention, antecedent: ParsedMention, discourse: Discourse) -> bool:
    """Two names with one last word, of which one at most has a further name."""
    if not mention.kind == antecedent.kind == "proper":
        return False
    mine, theirs = (
        {word.lower for word in name_words(each)} - discourse.lexicon["titles"]
        for each in (mention, antecedent)
    )
    numbers = {word.lower for word in mention.words if word.tag == "CD"}
    return (
        (mine <= theirs or theirs <= mine)
        and _may_match(mention, antecedent)
        and not _places_conflict(mention, antecedent, discourse.lexicon)
        and numbers <= {word.lower for word in antecedent.words}
    )


def _places_conflict(mention: ParsedMention, antecedent: ParsedMention, lexicon: Lexicon) -> bool:
    words = {word.lower for word in (*mention.words, *antecedent.words)}
    if words & lexicon["directions"]:
        return True
    if antecedent.text in lexicon.state_names and mention.head.lower in ("country", "nation"):
        return True
    mine, theirs = (
        {word.lower for word in each.words if word.entity in PLACES}
        for each in (mention, antecedent)
    )
    return bool(mine - theirs and theirs - mine)


@sieve("relaxed_head", sharing(_name_prefixes))
def relaxed_head(mention: ParsedMention, antecedent: ParsedMention, discourse: Discourse) -> bool:
    """The head is a word of the other name, or its start: "Ann Gray" and "Ann"."""
    head = mention.head.lower
    return (
        mention.label == antecedent.label
        and any(
            word.lower == head or (len(head) >= PREFIX and word.lower.startswith(head))
            for word in name_words(antecedent)
        )
        and _may_match(mention, antecedent)
        and includes_words(mention, antecedent, discourse.lexicon)
    )
