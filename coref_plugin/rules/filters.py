"""Phrases that look like mentions and are not."""

from coref_plugin.rules.conventions import Conventions
from coref_plugin.rules.lexicon import Lexicon
from coref_plugin.rules.mention import ParsedMention

CLAUSES = ("ccomp", "xcomp", "csubj")
RAISING_VERBS = {"seem", "appear", "mean", "follow", "turn", "happen"}


def is_mention(mention: ParsedMention, lexicon: Lexicon, conventions: Conventions) -> bool:
    if is_pleonastic(mention) or mention.text in lexicon["fillers"]:
        return False
    return not conventions.ontonotes_filters or not (
        mention.words[0].lower in lexicon["quantifiers"]
        or is_inside_partitive(mention, lexicon)
        or is_bare_singular(mention, lexicon)
        or is_amount_or_nationality(mention, lexicon)
        or is_stop_phrase(mention, lexicon)
    )


def is_pleonastic(mention: ParsedMention) -> bool:
    """The "it" of "it is clear that", "it seems that" and "made it hard to"."""
    verb = mention.head.head
    if mention.text != "it" or verb is None or not mention.head.dep.startswith("nsubj"):
        return False
    predicate = verb.child("acomp", "attr")
    has_clause = any(
        child.dep in CLAUSES and child.index > word.index
        for word in filter(None, (verb, predicate))
        for child in word.children
    )
    if verb.lemma in ("be", "become"):
        return has_clause
    takes_clause = verb.lemma in RAISING_VERBS or verb.tag == "JJ"
    return has_clause and (takes_clause or mention.head.dep == "nsubjpass")


def is_inside_partitive(mention: ParsedMention, lexicon: Lexicon) -> bool:
    """The "people" of "millions of people". In "two of the men" the men are a mention."""
    of = mention.head.head
    if of is None or of.lower != "of" or of.head is None:
        return False
    if mention.is_pronoun or mention.words[0].tag in ("DT", "PRP$"):
        return False
    return of.head.tag == "CD" or of.head.lemma in lexicon["amounts"]


def is_bare_singular(mention: ParsedMention, lexicon: Lexicon) -> bool:
    return (
        mention.kind == "nominal"
        and mention.head.tag == "NN"
        and not mention.is_role
        and mention.head.lemma not in lexicon["time_nouns"]
        and (len(mention.words) == 1 or mention.words[0].tag == "JJ")
    )


def is_amount_or_nationality(mention: ParsedMention, lexicon: Lexicon) -> bool:
    return (
        mention.head.lower in ("%", "percent")
        or mention.head.entity in ("MONEY", "PERCENT", "QUANTITY")
        or mention.text in lexicon.places_by_demonym
    )


def is_stop_phrase(mention: ParsedMention, lexicon: Lexicon) -> bool:
    first, last = mention.words[0].lower, mention.words[-1].lower
    return mention.text in lexicon["non_mentions"] or first in ("'s", "etc.") or last == "etc."


def is_generic(mention: ParsedMention) -> bool:
    """A common noun with no determiner, or the "you" of "you know"."""
    if mention.text == "you":
        verb = mention.head.head
        return (
            verb is not None
            and verb.lower == "know"
            and verb.index == mention.head.index + 1
            and verb.dep == "parataxis"
        )
    return mention.kind == "nominal" and mention.words[0].tag in ("NN", "NNS", "JJ")
