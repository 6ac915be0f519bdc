"""How likely a mention is to go by its cluster's name, given how likely each link is."""

from collections.abc import Sequence
from itertools import accumulate
from operator import mul

from coref_plugin.document import CharSpan
from coref_plugin.text.english import names
from coref_plugin.text.english.person_names import gender_of
from coref_plugin.text.english.words import after, is_a, starts_sentence, tokens

# On GUM dev, a thing's description of so many words is right less often than its links say.
_LONG_DESCRIPTION, _RIGHT_IF_LONG = 4, 0.85


def name_confidences(text: str, cluster: Sequence[CharSpan], links: Sequence[float]) -> list[float]:
    """The product of the links between each mention and the last one that has the name.

    `cluster` is in order, and `links` has the confidence with which each mention joined it. A
    mention that comes before the name depends on the links from there to the name. One of
    the other gender, as "he" is to "Mrs. Rey", has no confidence at all.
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
    share = _RIGHT_IF_LONG if _is_long_description(text, cluster, name) else 1.0
    gender = _gender(text, name)
    for at, mention in enumerate(cluster):
        if gender and _gender(text, mention) not in ("", gender):
            found[at] = 0.0
        elif at != named_at:
            found[at] *= share
    return found


def _gender(text: str, mention: CharSpan) -> str:
    return gender_of(tokens(names.short_form(text[slice(*mention)])))


def _is_long_description(text: str, cluster: Sequence[CharSpan], name: CharSpan) -> bool:
    return (
        len(_words(text, name)) >= _LONG_DESCRIPTION
        and not names.is_proper(text, names.core(text, name))
        and not any(is_a(text[start:end], "masculine", "feminine") for start, end in cluster)
    )


def may_be_verb(text: str, cluster: Sequence[CharSpan], type: str | None) -> bool:
    """Whether its name is one bare word for an event, or for an idea with an object after it.

    Corpora link a verb to a later "it", as in "Ann *sings*, and loves it".
    """
    name = names.best_name(text, cluster) if type in ("event", "abstract") else None
    if name is None or len(_words(text, name)) > 1:
        return False
    is_plain = text[name[0]].islower() or starts_sentence(text, name[0])
    has_object = is_a(after(text, name[1])[0], "article", "object_pronoun")
    return is_plain and (type == "event" or has_object)


def _words(text: str, mention: CharSpan) -> list[str]:
    return names.short_form(text[slice(*mention)]).casefold().split()
