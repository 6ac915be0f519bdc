"""One document as the sieves see it: its mentions, their clusters and the links made so far."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass

from coref_plugin.document import Span
from coref_plugin.rules.attributes import assign_attributes
from coref_plugin.rules.conventions import Conventions
from coref_plugin.rules.detection import detect
from coref_plugin.rules.filters import is_mention
from coref_plugin.rules.lexicon import Lexicon
from coref_plugin.rules.mention import Cluster, ParsedMention, Voice
from coref_plugin.rules.parsing import Word
from coref_plugin.rules.speakers import assign_turns

# A mention tries this many antecedents in a sieve, which keeps the time linear.
MAX_CANDIDATES = 60


@dataclass(frozen=True)
class Link:
    mention: Span
    antecedent: Span
    sieve: str


class Discourse:
    def __init__(
        self,
        words: list[Word],
        speakers: list[str] | None,
        lexicon: Lexicon,
        conventions: Conventions,
    ) -> None:
        self.words = words
        self.lexicon = lexicon
        self.conventions = conventions
        found = detect(words, lexicon, conventions)
        self.mentions = [m for m in found if is_mention(m, lexicon, conventions)]
        self.links: list[Link] = []
        for position, mention in enumerate(self.mentions):
            mention.position = position
            assign_attributes(mention, lexicon)
            mention.cluster = Cluster(mention)
        self.by_head = {m.head: m for m in self.mentions if m.kind != "list"}
        assign_turns(words, self.mentions, speakers, lexicon)
        self._ban_speakers()
        self._ban_coarguments()

    def link(self, mention: ParsedMention, antecedent: ParsedMention, sieve: str) -> None:
        mention.cluster.merge(antecedent.cluster)
        self.links.append(Link(mention.span, antecedent.span, sieve))

    def nearby(self, mention: ParsedMention, sentences: int) -> list[ParsedMention]:
        """Earlier mentions: the nearest sentence first, each from left to right."""
        earlier = self.mentions[max(0, mention.position - MAX_CANDIDATES) : mention.position]
        return in_search_order(m for m in earlier if mention.sentence - m.sentence <= sentences)

    def sharing(
        self, keys: Callable[[ParsedMention], Iterable[Hashable]]
    ) -> Iterator[tuple[ParsedMention, Iterable[ParsedMention]]]:
        """Each mention with the earlier ones, however far back, that share a key with it."""
        index: dict[Hashable, list[ParsedMention]] = defaultdict(list)
        for mention in self.mentions:
            lists = [index[key] for key in set(keys(mention))]
            yield mention, _latest(lists)
            for each in lists:
                each.append(mention)

    def _ban_speakers(self) -> None:
        """Those who speak are not those whom they address or speak of."""
        voices: dict[Voice | None, ParsedMention] = {m.voice: m for m in self.mentions if m.voice}
        for mention in self.mentions:
            turn = mention.turn
            if mention.voice is not turn.speaker and (speaker := voices.get(turn.speaker)):
                if turn.quoted or mention.is_pronoun:
                    mention.cluster.ban(speaker.cluster)

    def _ban_coarguments(self) -> None:
        """In "she saw her" there are two people."""
        for mention in self.mentions:
            verb = mention.head.head
            if verb and mention.head.dep == "pobj":
                verb = verb.head
            if verb is None or mention.is_reflexive or mention.kind == "list":
                continue
            if mention.head.dep in ("dobj", "dative", "pobj"):
                if (word := verb.child("nsubj", "nsubjpass")) in self.by_head:
                    mention.cluster.ban(self.by_head[word].cluster)


def _latest(lists: list[list[ParsedMention]]) -> Iterator[ParsedMention]:
    """Lazy, since most mentions look for no antecedent."""
    yield from in_search_order({mention for each in lists for mention in each[-MAX_CANDIDATES:]})


def in_search_order(mentions: Iterable[ParsedMention]) -> list[ParsedMention]:
    return sorted(mentions, key=lambda mention: (-mention.sentence, mention.position))
