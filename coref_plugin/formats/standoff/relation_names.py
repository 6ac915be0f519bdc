"""Which names of relations and attributes mean coreference. Names are judged by whole words."""

import re

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
# These mean coreference whatever stands beside them.
_TERM = re.compile(r"(is|has)?(cor+ef(?!o)|anaph([oe]r|$)|cataph([oe]r|$)|anteced)\w*")
# These do only among filler words: `Same_entity` links, and `Same_team` does not.
_EVERYDAY = re.compile(
    r"ident(ity|ic|ical)?|equiv(alent|alence)?|same|alias(es)?|refer(s|ence|ent|ring)?"
    r"|(is|has)?(same(as|entity)|refers?to|identicalto|equivalentto|aliasof|alias)"
)
_FILLER = re.compile(
    r"is|has|as|to|of|for|with|the|entity|mention|person|object|event|link|chain|rel|relation"
    r"|pronoun|pronominal|nominal|webanno|custom|type"
)
_OTHER = re.compile(
    r"bridg\w*|split\w*|near\w*|assoc\w*|part(s|ial|of|whole|itive)?|no[nt]?|subset|superset"
    r"|member\w*|element\w*|meronym\w*"
)
_CLUSTER = re.compile(r"(cor+ef[a-z]*?|cluster|chain|entity|group|set)s?(id|no|number)?")


def words_of(name: str) -> list[str]:
    return [word.lower() for word in _WORD.findall(re.sub(r"(?i)\bco.(?=ref)", "co", name))]


def is_other(*names: str) -> bool:
    """Whether a name says outright that it is something else, such as bridging."""
    return any(_OTHER.fullmatch(word) for name in names for word in words_of(name))


def is_identity(*names: str) -> bool:
    """The names are those of one relation, such as its layer's and its label."""
    return any(map(_is_identity, map(words_of, names))) and not is_other(*names)


def names_cluster(attribute: str, value: str) -> bool:
    """Whether spans with one value of this attribute corefer. `Entity_type=PER` does not."""
    words = words_of(attribute)
    named = [word for word in words if word not in ("id", "no", "number", "class")]
    if not named or not all(map(_CLUSTER.fullmatch, named)):
        return False
    return value[-1:].isdecimal() or "".join(words).endswith("id")


def _is_identity(words: list[str]) -> bool:
    telling = [word for word in words if not _FILLER.fullmatch(word)]
    is_everyday = bool(telling) and all(map(_EVERYDAY.fullmatch, telling))
    return is_everyday or any(map(_TERM.fullmatch, words))
