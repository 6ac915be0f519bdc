"""Mentions and their entities, as users see them."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from coref_plugin.document import CharSpan, Document, Span
from coref_plugin.text import names as foreign
from coref_plugin.text.english.cast import Cast
from coref_plugin.text.english.names import best_name, names_of, short_form
from coref_plugin.text.english.words import is_a, starts_sentence, tokens
from coref_plugin.text.identification import language_of
from coref_plugin.text.spans import with_text


@dataclass(frozen=True, slots=True)
class Mention:
    text: str
    start: int
    end: int
    """`result.text[start:end]` is the mention."""
    first: int
    last: int
    """Its first and last word in `result.words`."""
    confidence: float
    """From 0 to 1: the probability of its link or, for a first mention, of having none."""
    _opens_sentence: bool = field(default=False, repr=False, compare=False)


@dataclass(frozen=True)
class Cluster:
    """The mentions of one entity, in text order."""

    mentions: tuple[Mention, ...]
    representative: Mention
    """The first proper name, or else the first description, or else the first mention."""
    type: str | None = None
    """Such as "person" or "place". None for a model that predicts no types."""
    _cast: Cast | None = field(default=None, repr=False, compare=False)
    _language: str = field(default="en", repr=False, compare=False)

    @property
    def name(self) -> str:
        """The cast's name for it, or else its fullest name, or else its first description."""
        shortened = short_form if self._language == "en" else foreign.short_form
        return self._names[0] if self._names else shortened(self.representative.text)

    @property
    def aliases(self) -> tuple[str, ...]:
        """Its other names, from the most used."""
        return tuple(self._names[1:])

    @property
    def pronouns(self) -> tuple[str, ...]:
        """The personal pronouns among its mentions, from the most used."""
        words = (mention.text.lower() for mention in self)
        if self._language != "en":
            closed = Counter(word for word in words if foreign.is_pronoun(word, self._language))
            return tuple(word for word, _ in closed.most_common())
        personal = (word for word in words if is_a(word, "replaceable", "participant"))
        return tuple("I" if word == "i" else word for word, _ in Counter(personal).most_common())

    @cached_property
    def _names(self) -> list[str]:
        if self._language == "en":
            names = names_of([(mention.text, mention._opens_sentence) for mention in self])
        else:
            names = foreign.names_of((mention.text for mention in self), self._language)
        if self._cast:
            members = (self._cast.member(tokens(short_form(each.text))) for each in self)
            if member := next(filter(None, members), None):
                return [member, *(name for name in names if name.casefold() != member.casefold())]
        return names

    def __iter__(self) -> Iterator[Mention]:
        return iter(self.mentions)

    def __len__(self) -> int:
        return len(self.mentions)

    def __repr__(self) -> str:
        return f"Cluster({[mention.text for mention in self]})"


@dataclass(frozen=True, slots=True)
class Quotation:
    """A piece of quoted speech, with its marks."""

    text: str
    start: int
    end: int
    speaker: Cluster | None


def cluster_of(
    spans: Iterable[Span],
    text: str,
    offsets: Sequence[CharSpan],
    confidences: Mapping[Span, float],
    type: str | None,
    cast: Cast | None,
    language: str,
    earlier: Cluster | None = None,
) -> Cluster:
    """`earlier` holds mentions of the same entity that come before these."""
    mentions = {}
    for first, last in sorted(spans):
        start, end = offsets[first][0], offsets[last][1]
        confidence, opens = confidences.get((first, last), 1.0), starts_sentence(text, start)
        mentions[start, end] = Mention(text[start:end], start, end, first, last, confidence, opens)
    new = tuple(mentions.values())
    if earlier:
        mentions[earlier.representative.start, earlier.representative.end] = earlier.representative
    if language == "en":
        best = mentions[best_name(text, list(mentions)) or min(mentions)]
    else:
        ordered = [mentions[span] for span in sorted(mentions)]
        best = ordered[foreign.best_name([each.text for each in ordered], language)]
    return Cluster(earlier.mentions + new if earlier else new, best, type, cast, language)


def clusters_of(
    document: Document, confidences: Mapping[Span, float], cast: Cast | None, language: str
) -> list[Cluster]:
    spaced = with_text(document)
    text, language = spaced.text or "", language_of(spaced.text or "", language).lower()
    return [
        cluster_of(spans, text, spaced.offsets or [], confidences, type, cast, language)
        for spans, type in zip(document.clusters, document.cluster_types, strict=True)
    ]
