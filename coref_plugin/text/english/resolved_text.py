"""English text with names in the place of pronouns and, if asked, of descriptions."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from coref_plugin.document import CharSpan
from coref_plugin.errors import CorefError
from coref_plugin.text.english import names, pronouns, third_person
from coref_plugin.text.english.descriptions import is_anaphoric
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
_SPACE = re.compile(r"\s+")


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
    return Rewriter(text, char_clusters, language).resolved(0, len(text))


def _applied(edits: list[Edit], text: str, start: int, end: int) -> str:
    pieces = []
    for edit in edits:
        pieces += [text[start : edit.start], edit.text]
        start = edit.end
    return "".join(pieces) + text[start:end]


def _within(spans: list[CharSpan], part: CharSpan) -> list[CharSpan]:
    low, high = (bisect_left(spans, (edge, 0)) for edge in part)
    return spans[low:high]


def _apart(edits: Iterable[Edit], start: int, end: int) -> list[Edit]:
    """In order, without those that overlap an earlier one or leave the slice."""
    kept = []
    for edit in sorted(edits, key=lambda edit: edit.start):
        if start <= edit.start and edit.end <= end:
            kept.append(edit)
            start = edit.end
    return kept


def _is_participant(word: str) -> bool:
    return is_a(word, "first_person", "second_person") and not word.lower().endswith("self")


def require_english(language: str) -> None:
    if re.split("[-_]", language.lower())[0] != "en":
        raise CorefError(
            f"resolved text is for English only, not {language!r}: use the clusters instead"
        )


class Rewriter:
    """With `descriptions`, "the company" is replaced too. With `speakers`, so are "I" and "you":
    it has an item for each cluster, which is the name of its speaker or else None."""

    def __init__(
        self,
        text: str,
        char_clusters: Iterable[Iterable[Sequence[int]]],
        language: str = "en",
        descriptions: bool = False,
        speakers: Sequence[str | None] | None = None,
    ) -> None:
        require_english(language)
        clusters = [sorted({checked_slice(text, span) for span in each}) for each in char_clusters]
        self.text = text
        self.clusters = clusters
        self.speakers = speakers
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
        for entity in range(len(clusters)) if descriptions else ():
            self.entity_of |= dict.fromkeys(self._descriptions(entity), entity)
        self.replaceable = sorted(self.entity_of)

    def edits(self, start: int, end: int) -> list[Edit]:
        """Those in a slice of the text, in order and without overlap."""
        spans = _within(self.replaceable, (start, end))
        return _apart((edit for span in spans for edit in self._replace(span)), start, end)

    def resolved(self, start: int, end: int) -> str:
        return _applied(self.edits(start, end), self.text, start, end)

    def self_contained(self, start: int, end: int) -> str:
        """The slice with one replacement for each entity that it does not name."""
        found: dict[int, list[Edit]] = {}
        for span in _within(self.replaceable, (start, end)):
            entity = self.entity_of[span]
            if not found.get(entity) and not self._is_named(entity, (start, end)):
                found[entity] = self._replace(span)
        edits = _apart((edit for each in found.values() for edit in each), start, end)
        return _applied(edits, self.text, start, end)

    def _is_named(self, entity: int, part: CharSpan) -> bool:
        own = names.best_name(self.text, _within(self.clusters[entity], part))
        return own is not None and self._is_proper(own) >= self._is_proper(self.names[entity])

    def _is_proper(self, mention: CharSpan | None) -> bool:
        return mention is not None and names.is_proper(self.text, names.core(self.text, mention))

    def _descriptions(self, entity: int) -> Iterator[CharSpan]:
        cluster, name = self.clusters[entity], self.names[entity]
        if name is None or not self._is_proper(name):
            return
        plural = names.is_plural(names.short_form(self.text[slice(*name)]))
        for place, mention in enumerate(cluster):
            neighbours = cluster[max(place - 1, 0) : place] + cluster[place + 1 : place + 2]
            span = names.core(self.text, mention)
            is_whole = mention[1] - span[1] <= len(" 's")
            if is_whole and mention != name and is_anaphoric(self.text, span, neighbours):
                if plural or not names.is_plural(self.text[slice(*span)]):
                    yield span

    def _pronoun(self, start: int, end: int) -> CharSpan | None:
        word = re.sub(r"['’]\w{1,2}$", "", self.text[start:end])  # a span may hold all of "she's"
        end = start + len(word)
        inside_word = re.search(r"[\w-]", self.text[start - 1 : start] + self.text[end : end + 1])
        dash = "--" in self.text[max(0, start - 2) : end + 2]
        wanted = is_a(word, "replaceable") or (self.speakers is not None and _is_participant(word))
        return (start, end) if wanted and (dash or not inside_word) else None

    def _has_end(self, entity: int, depth: int = 0) -> bool:
        """False for names that hold each other, as in "his wife met her husband"."""
        mention = self.names[entity]
        inner = _within(self.pronouns, names.core(self.text, mention)) if mention else []
        return depth <= _DEEPEST and all(self._has_end(self.entity_of[p], depth + 1) for p in inner)

    def _name(self, entity: int, plural: bool) -> str | None:
        """The entity's name as it is written in the middle of a sentence."""
        mention = self.names[entity]
        if mention is None or not self._has_end(entity):
            return None
        start, end = names.core(self.text, mention)
        inner = (e for span in _within(self.pronouns, (start, end)) for e in self._replace(span))
        name = names.bare(_applied(_apart(inner, start, end), self.text, start, end))
        if starts_sentence(self.text, start):
            name = names.mid_sentence(name, self.lower_case_words, plural)
        return re.sub(r"^(an?|another) (?!(lot|few|couple|number) )", "the ", name)  # known by now

    def _replace(self, span: CharSpan) -> list[Edit]:
        word = self.text[slice(*span)]
        if _is_participant(word):
            return self._replace_participant(span)
        if is_a(word, "replaceable"):
            return list(filter(None, [self._replace_pronoun(span)]))
        name = self._name(self.entity_of[span], plural=False)
        return [Edit(*span, self._cased(name, word, span[1]))] if name else []

    def _replace_participant(self, pronoun: CharSpan) -> list[Edit]:
        text, (start, end), entity = self.text, pronoun, self.entity_of[pronoun]
        word, speaker = text[start:end].lower(), self.speakers[entity] if self.speakers else None
        name = self._name(entity, False) if self._is_proper(self.names[entity]) else None
        if not (name := name or speaker or self._name(entity, False)):
            return []
        changes = third_person.changes(text, start, end) if word in ("i", "you") else []
        if changes is None or after(text, end)[0] in ("who", "all", "both", "two", "guys"):
            return []
        name += "'s" * (word not in ("i", "me", "you"))
        name = self._cased(name, "It" if starts_sentence(text, start) else "it", end)
        return [Edit(start, end, name), *(Edit(*change) for change in changes)]

    def _replace_pronoun(self, pronoun: CharSpan) -> Edit | None:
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
        gap = _SPACE.match(text, end)
        if gap and (stop := self.longest_from.get(gap.end())) and not is_subject_too:
            if ends_phrase(after(text, stop)[0]):
                return False  # the words after it are a mention without it: "asked her questions"
        return pronouns.her_is_possessive(text, start, end, is_subject_too)

    def _cased(self, name: str, pronoun: str, end: int) -> str:
        if name.endswith(".") and self.text[end : end + 1] == ".":  # "Acme Inc." at the end
            name = name[:-1]
        if pronoun.isupper() and not after(self.text, end)[0].islower():
            return name.upper()
        if pronoun[0].isupper() and name.split()[0].islower():  # but "iPhone"
            return name[0].upper() + name[1:]
        return name
