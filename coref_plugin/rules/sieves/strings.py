"""Sieves 2 and 3: the same wording."""

from coref_plugin.rules.discourse import Discourse
from coref_plugin.rules.mention import ParsedMention
from coref_plugin.rules.sieves.base import is_indefinite, sharing, sieve


def _wording(mention: ParsedMention) -> list[str]:
    return [] if mention.is_pronoun or mention.is_role else [mention.text]


def _wording_up_to_clause(mention: ParsedMention) -> list[str]:
    if mention.is_pronoun or mention.is_role or mention.kind == "list":
        return []
    kept = []
    for word in mention.words:
        if word.index > mention.head.index and (word.text == "," or word.tag.startswith("W")):
            break
        kept.append(word.text)
    return [" ".join(kept)]


def has_other_owner(mention: ParsedMention, antecedent: ParsedMention) -> bool:
    """One speaker's "my mother" is not another's."""
    opener = mention.words[0].lower
    return opener in ("my", "your") and mention.turn.quoted != antecedent.turn.quoted


@sieve("exact_string", sharing(_wording), every_mention=True)
def exact_string(mention: ParsedMention, antecedent: ParsedMention, discourse: Discourse) -> bool:
    """The same words, in any letter case and with or without a possessive marker."""
    return not is_indefinite(mention, discourse) and not has_other_owner(mention, antecedent)


@sieve("relaxed_string", sharing(_wording_up_to_clause))
def relaxed_string(mention: ParsedMention, antecedent: ParsedMention, discourse: Discourse) -> bool:
    """The same words up to a comma or a wh-word after the head."""
    return not has_other_owner(mention, antecedent)
