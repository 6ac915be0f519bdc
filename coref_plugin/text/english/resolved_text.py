"""English text with names in the place of third-person pronouns."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from coref_plugin.document import CharSpan
from coref_plugin.errors import CorefError
from coref_plugin.text.english import names, pronouns
from coref_plugin.text.english.words import (
    after,
    ends_phrase,
    is_a,
    looks_plural,
    starts_sentence,
    tokens,
)
from coref_plugin.text.spans import checked_slice

_DEEPEST = 3  # names within names, as in "Mira's brother's dog"


@dataclass(frozen=True, slots=True)
class Edit:
    """`text` takes the place of the slice from `start` to `end` of the original."""

    start: int
    end: int
    text: str


def resolve_text(
    text: str, char_clusters: Iterable[Iterable[Sequence[int]]], *, language: str = "en"
) -> str:
    """Replace each third-person pronoun by the name of its entity, where grammar allows.

    `char_clusters` holds Python slices of `text`. Everything else in the text stays as it is.
    """
    return _applied(edits(text, char_clusters, language=language), text, 0, len(text))


def edits(
    text: str, char_clusters: Iterable[Iterable[Sequence[int]]], *, language: str = "en"
) -> list[Edit]:
    """What `resolve_text` replaces, in order and without overlap."""
    require_english(language)
    clusters = [
        sorted({checked_slice(text, span) for span in cluster}) for cluster in char_clusters
    ]
    return _Rewriter(text, clusters).edits(0, len(text))


def _applied(edits: list[Edit], text: str, start: int, end: int) -> str:
    pieces = []
    for edit in edits:
        pieces += [text[start : edit.start], edit.text]
        start = edit.end
    return "".join(pieces) + text[start:end]


def require_english(language: str) -> None:
    if re.split("[-_]", language.lower())[0] != "en":
        raise CorefError(
            f"resolved text is for English only, not {language!r}: use the clusters instead"
        )


class _Rewriter:
    def __init__(self, text: str, clusters: list[list[CharSpan]]) -> None:
        self.text = text
        self.clusters = clusters
        self.names = [names.best_name(text, cluster) for cluster in clusters]
        self.lower_case_words = {word for word in tokens(text) if word.islower()}
        self.ends = [{end for _, end in cluster} for cluster in clusters]
        self.longest_from = dict(sorted(span for cluster in clusters for span in cluster))
        self.entity_of: dict[CharSpan, int] = {}
        for entity, cluster in enumerate(clusters):
            reach = 0
            for start, end in sorted(cluster, key=lambda span: (span[0], -span[1])):
                # "the man who lost his hat": a name cannot stand inside its own entity's mention.
                if end > reach and (pronoun := self._pronoun(start, end)):
                    self.entity_of.setdefault(pronoun, entity)
                reach = max(reach, end)
        self.pronouns = sorted(self.entity_of)

    def _pronoun(self, start: int, end: int) -> CharSpan | None:
        word = re.sub(r"['’]\w{1,2}$", "", self.text[start:end])  # a span may hold all of "she's"
        end = start + len(word)
        inside_word = re.search(r"[\w-]", self.text[start - 1 : start] + self.text[end : end + 1])
        dash = "--" in self.text[max(0, start - 2) : end + 2]
        return (start, end) if is_a(word, "replaceable") and (dash or not inside_word) else None

    def _pronouns_in(self, span: CharSpan) -> list[CharSpan]:
        low, high = (bisect_left(self.pronouns, (edge, 0)) for edge in span)
        return self.pronouns[low:high]

    def _has_end(self, entity: int, depth: int = 0) -> bool:
        """False for names that hold each other, as in "his wife met her husband"."""
        mention = self.names[entity]
        inner = self._pronouns_in(names.core(self.text, mention)) if mention else []
        return depth <= _DEEPEST and all(self._has_end(self.entity_of[p], depth + 1) for p in inner)

    def edits(self, start: int, end: int) -> list[Edit]:
        """Those in a slice of the text."""
        return list(filter(None, map(self._replace, self._pronouns_in((start, end)))))

    def _name(self, entity: int, plural: bool) -> str | None:
        """The entity's name as it is written in the middle of a sentence."""
        mention = self.names[entity]
        if mention is None or not self._has_end(entity):
            return None
        start, end = names.core(self.text, mention)
        name = names.bare(_applied(self.edits(start, end), self.text, start, end))
        if starts_sentence(self.text, start):
            name = names.mid_sentence(name, self.lower_case_words, plural)
        return re.sub(r"^(an?|another) (?!(lot|few|couple|number) )", "the ", name)  # known by now

    def _replace(self, pronoun: CharSpan) -> Edit | None:
        """None keeps the pronoun."""
        text, (start, end), entity = self.text, pronoun, self.entity_of[pronoun]
        word = text[start:end]
        plural = is_a(word, "plural_pronoun")
        name = self._name(entity, plural)
        if name is None or pronouns.is_fixed(text, start, end):
            return None
        singular_they = word.lower() == "they" and not names.is_plural(name)
        if self._is_possessive(pronoun):
            person = word.lower() in ("his", "her", "hers")  # "James's", but "the twins'"
            name += (
                "'" if name[-1] in "sS" and looks_plural(name.split()[-1]) and not person else "'s"
            )
        elif contraction := pronouns.CONTRACTION.match(text, end):
            verb = pronouns.in_full(text, contraction)
            if verb is None or (singular_they and verb in ("are", "have")):
                return None
            name, end = f"{name} {verb}", contraction.end()
        elif singular_they and pronouns.verb_shows_number(text, start, end):
            return None
        if name.endswith(".") and text[end : end + 1] == ".":  # "Acme Inc." at the end
            name = name[:-1]
        return Edit(start, end, self._cased(name, word, end))

    def _is_possessive(self, pronoun: CharSpan) -> bool:
        text, (start, end) = self.text, pronoun
        if text[start:end].lower() != "her":
            return is_a(text[start:end], "possessive")
        if self.longest_from[start] > end and after(text, end)[0] not in ("and", "or", ","):
            return True  # it opens a longer mention
        lead = max(0, start - 40)
        verb = re.search(r"\s+(\w+)\s+$", text[lead:start])
        is_subject_too = (
            verb is not None
            and not ends_phrase(verb[1])
            and lead + verb.start() in self.ends[self.entity_of[pronoun]]
        )
        return pronouns.her_is_possessive(text, start, end, is_subject_too)

    def _cased(self, name: str, pronoun: str, end: int) -> str:
        if pronoun.isupper() and not after(self.text, end)[0].islower():
            return name.upper()
        if pronoun[0].isupper() and name.split()[0].islower():  # but "iPhone"
            return name[0].upper() + name[1:]
        return name
