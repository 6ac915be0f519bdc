"""Mentions, the clusters that the sieves merge, and the voices of a text."""

from dataclasses import dataclass, field
from functools import cached_property

from coref_plugin.document import Span
from coref_plugin.rules.parsing import Word

KINDS = ("proper", "nominal", "list", "pronoun")  # the most representative first
ATTRIBUTES = ("number", "gender", "animacy", "label")


@dataclass(eq=False)
class Voice:
    """Someone who speaks or is spoken to."""

    name: str = ""


@dataclass(eq=False)
class Turn:
    """A quotation, a stretch under one speaker's label, or the narration."""

    speaker: Voice
    addressee: Voice | None = None
    quoted: bool = False


@dataclass(eq=False)
class ParsedMention:
    """A phrase without its possessive marker. An attribute is "" where it is unknown."""

    words: list[Word]
    head: Word
    kind: str
    span: Span
    """What is written out, which may take in a possessive marker or an appositive."""
    number: str = ""
    gender: str = ""
    animacy: str = ""
    person: str = ""
    label: str = ""
    is_role: bool = False
    """A word such as "actress" before a name."""
    position: int = 0
    """Its place among the mentions, by start, the longer first."""
    voice: Voice | None = None
    """The speaker or addressee whom it stands for."""
    turn: Turn = field(init=False, repr=False)
    cluster: "Cluster" = field(init=False, repr=False)

    @cached_property
    def text(self) -> str:
        return " ".join(word.lower for word in self.words)

    @property
    def sentence(self) -> int:
        return self.head.sentence

    @property
    def is_pronoun(self) -> bool:
        return self.kind == "pronoun"

    @property
    def is_participant(self) -> bool:
        return self.person in ("I", "you", "we")

    @property
    def is_relative(self) -> bool:
        return self.head.tag in ("WP", "WP$", "WDT")

    @property
    def is_reflexive(self) -> bool:
        return self.is_pronoun and self.text.endswith(("self", "selves"))

    def contains(self, other: "ParsedMention") -> bool:
        mine, theirs = self.words, other.words
        return mine[0].index <= theirs[0].index and theirs[-1].index <= mine[-1].index


class Cluster:
    """An entity so far. It keeps running unions, so that no sieve has to walk its mentions."""

    def __init__(self, mention: ParsedMention) -> None:
        self.mentions = [mention]
        self.representative = mention
        self.first = mention
        """The earliest mention; "I" and "you" give way, as they say nothing of who is meant."""
        self.values = {name: {getattr(mention, name)} - {""} for name in ATTRIBUTES}
        self.words = {word.lower for word in mention.words if not mention.is_pronoun}
        self.banned: set[Cluster] = set()

    def agrees(self, other: "Cluster") -> bool:
        """Two clusters clash only where each has a known value that the other lacks."""
        return not any(
            mine - theirs and theirs - mine
            for mine, theirs in zip(self.values.values(), other.values.values())
        )

    def ban(self, other: "Cluster") -> None:
        if other is not self:
            self.banned.add(other)
            other.banned.add(self)

    def merge(self, other: "Cluster") -> None:
        """Moves the smaller into the larger, so that a mention moves O(log n) times at most."""
        small, large = sorted((self, other), key=lambda cluster: len(cluster.mentions))
        for mention in small.mentions:
            mention.cluster = large
        for banned in small.banned:
            banned.banned.discard(small)
            large.ban(banned)
        large.mentions += small.mentions
        large.words |= small.words
        for name in ATTRIBUTES:
            large.values[name] |= small.values[name]
        large.first = min(large.first, small.first, key=lambda m: (m.is_participant, m.position))
        large.representative = min(large.representative, small.representative, key=_rank)


def _rank(mention: ParsedMention) -> tuple[int, bool, int, int]:
    before_head = mention.head.index - mention.words[0].index
    return KINDS.index(mention.kind), not mention.label, -before_head, mention.position
