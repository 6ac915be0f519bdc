"""The markables of MMAX2's levels, and the sets and pointers that link them."""

import re
from collections import Counter

from coref_plugin.document import Span
from coref_plugin.formats.clusters import merged
from coref_plugin.formats.markables import Markable
from coref_plugin.formats.source import Source
from coref_plugin.formats.standoff import relation_names
from coref_plugin.formats.standoff.mmax_project import Files
from coref_plugin.formats.standoff.xml_elements import Element, elements

SENTENCE_LEVELS = ("sentence", "sentences", "sent", "s", "utterance", "utterances")
EMPTY = ("", "empty")  # MMAX2's own word for "in no set" and "points nowhere"
SET = re.compile(r"set_\d+")
POINTER = re.compile(r"(?:([^:;]+):)?(markable_\w+)")
# Names that say no more than that the attribute is a set, or a pointer.
PLAIN = re.compile(r"member|set|class|chain|cluster|entity|pointer|points?_?to|ante|ref|link")
KINDS = re.compile(r"(\w+_)?(type|relation|rel)|reference|referentiality")

Key = tuple[str, str]
"""A markable's level and id."""


class Levels:
    """Finds the levels that hold coreference, and the attributes that say it."""

    def __init__(self, files: Files, positions: dict[str, int]) -> None:
        self.levels = {k: level for k, level in files.levels.items() if k not in SENTENCE_LEVELS}
        self.source, self.positions = files.words, positions
        self.read: dict[Key, Element] = {}
        self.loaded: set[str] = set()
        if not self.levels:
            cause = (
                f"there is no level of markables, such as markables/{files.name}_coref_level.xml"
            )
            raise files.words.error(None, cause)

    def markables(self) -> list[Markable]:
        """A level that is named for coreference is taken alone, as others may repeat it."""
        named = [name for name in self.levels if relation_names.is_identity(name)]
        if "coref" in named:
            named = ["coref"]
        linking = self._linking(named) or self._linking([n for n in self.levels if n not in named])
        if not linking:
            return [self._markable(key, "") for key in self.read if key[0] in named]
        groups: list[list[Key]] = []
        unlinked = []
        for key, element in list(self.read.items()):
            sets, pointers = linking.get(key[0], ([], []))
            own = [
                ("set", f"{key[0]} {name} {value}")
                for name in sets
                if (value := _value(element, name)) not in EMPTY
            ]
            own += filter(None, (self._target(key, name) for name in pointers))
            if own or pointers:
                groups.append([key, *own])
            elif sets:
                unlinked.append(key)
        entities = {key: str(n) for n, group in enumerate(merged(groups)) for key in group}
        entities = dict.fromkeys(unlinked, "") | entities
        return [self._markable(key, entity) for key, entity in entities.items() if key in self.read]

    def _load(self, level: str) -> list[Element]:
        found = elements(self.levels[level], "markable")
        self.loaded.add(level)
        for number, element in enumerate(found):
            key = level, element.attributes.get("id", "")
            self.read[(level, f"#{number}") if key in self.read else key] = element
        return found

    def _linking(self, levels: list[str]) -> dict[str, tuple[list[str], list[str]]]:
        """The attributes that are sets, and those that are pointers, for levels that have any."""
        linking = {}
        for level in levels:
            pairs = Counter(pair for each in self._load(level) for pair in each.attributes.items())
            pointers = {n for n, value in pairs if n != "id" and POINTER.match(value.strip())}
            sets = {
                name
                for name, value in pairs
                if SET.fullmatch(value.strip()) or relation_names.names_cluster(name, value)
            }
            chosen = [
                sorted(filter(self._is_identity, kind)) for kind in (sets - pointers, pointers)
            ]
            for name in sorted((sets | pointers).difference(*chosen)):
                change = f"{name[:40]!r} attributes ignored (see --relation)"
                uses = (count for (n, v), count in pairs.items() if n == name and v not in EMPTY)
                self.source.changes[change] += sum(uses)
            if any(chosen):
                linking[level] = chosen[0], chosen[1]
        return linking

    def _is_identity(self, attribute: str) -> bool:
        if self.source.relations:
            return attribute.lower() in map(str.lower, self.source.relations)
        is_plain = PLAIN.fullmatch(attribute.lower()) or relation_names.names_cluster(
            attribute, "0"
        )
        return bool(is_plain) or relation_names.is_identity(attribute)

    def _target(self, key: Key, attribute: str) -> Key | None:
        element, changes = self.read[key], self.source.changes
        if (value := _value(element, attribute)) in EMPTY:
            return None
        kinds = [kind for name, kind in element.attributes.items() if KINDS.fullmatch(name)]
        if ";" in value.strip(";") or relation_names.is_other(*kinds):
            changes["pointers ignored that are bridging, or have several targets"] += 1
            return None
        found = POINTER.match(value)
        target = ((found[1] or key[0]).lower(), found[2]) if found else ("", "")
        if target[0] in self.levels and target[0] not in self.loaded:
            self._load(target[0])
        changes["pointers ignored whose target is missing"] += target not in self.read
        return target if target in self.read else None

    def _markable(self, key: Key, entity: str) -> Markable:
        source, element = self.levels[key[0]], self.read[key]
        referring = "non_referring" not in (
            _value(element, "reference"),
            _value(element, "referentiality"),
        )
        markable = Markable(entity, referring, spans_of(source, element, "span", self.positions))
        if not markable.parts:
            raise source.error(element.line, "this markable has no span")
        if markable.is_split and (minimum := spans_of(source, element, "min_ids", self.positions)):
            markable.minimum = min(minimum)[0], max(last for _, last in minimum)
        return markable


def _value(element: Element, attribute: str) -> str:
    return element.attributes.get(attribute, "").strip()


def spans_of(source: Source, element: Element, key: str, positions: dict[str, int]) -> list[Span]:
    spans = []
    for part in filter(str.strip, element.attributes.get(key, "").split(",")):
        first, _, last = part.strip().partition("..")
        span = positions.get(first, -1), positions.get(last or first, -1)
        if not 0 <= span[0] <= span[1]:
            raise source.error(
                element.line, f"{key}: {part[:40]!r} is not a range of the document's words"
            )
        spans.append(span)
    return spans
