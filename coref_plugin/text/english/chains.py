"""How likely a mention is to go by its cluster's name, given how likely each link is."""

from collections.abc import Sequence
from itertools import accumulate
from operator import mul

from coref_plugin.document import CharSpan
from coref_plugin.text.english import names
from coref_plugin.text.english.words import starts_sentence


def name_confidences(text: str, cluster: Sequence[CharSpan], links: Sequence[float]) -> list[float]:
    """The product of the links between each mention and the last one that has the name.

    `cluster` is in order, and `links` has the confidence with which each mention joined it. A
    mention that comes before the name depends on the links from there to the name.
    """
    name = names.best_name(text, cluster)
    if name is None:
        return [1.0, *links[1:]]
    wanted, named_at = _words(text, name), cluster.index(name)
    found = list(accumulate(links[named_at:0:-1], mul))[::-1]
    chain = 1.0
    for mention, link in zip(cluster[named_at:], links[named_at:]):
        words = _words(text, mention)
        if words == wanted:
            chain = 1.0
        elif words[-1:] == wanted[-1:] or set(words) <= set(wanted):  # "Ms Rey", or "Mira"
            chain = link
        else:
            chain *= link
        found.append(chain)
    return found


def may_be_verb(text: str, cluster: Sequence[CharSpan]) -> bool:
    """For an event: whether its name is one bare word, as in "She *sings*, and loves it"."""
    name = names.best_name(text, cluster)
    if name is None or len(_words(text, name)) > 1:
        return False
    return text[name[0]].islower() or starts_sentence(text, name[0])


def _words(text: str, mention: CharSpan) -> list[str]:
    return names.short_form(text[slice(*mention)]).casefold().split()
