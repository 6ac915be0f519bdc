"""Clusters from what annotation tools record: labelled spans, and relations between them."""

import re
from collections.abc import Hashable, Sequence
from itertools import chain

from coref_plugin.document import CharSpan, Document
from coref_plugin.formats.clusters import merged
from coref_plugin.formats.source import Source
from coref_plugin.formats.standoff import relation_names
from coref_plugin.text.tokenise import tokenise

NUMBERED = re.compile(r"\d\Z")


class Links:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.mentions: dict[Hashable, CharSpan] = {}
        self._labelled: dict[str, list[Hashable]] = {}
        self._groups: list[tuple[int, Sequence[Hashable]]] = []

    def mention(self, key: Hashable, span: CharSpan, labels: Sequence[str] = ()) -> None:
        self.mentions[key] = span
        for label in filter(NUMBERED.search, labels):
            self._labelled.setdefault(label, []).append(key)

    def attribute(self, key: Hashable, name: str, value: str) -> bool:
        """Whether this says which cluster a span is in, as `cluster_id 7` does."""
        chosen = name.lower() in map(str.lower, self.source.relations)
        if found := bool(value) and (chosen or relation_names.names_cluster(name, value)):
            self._labelled.setdefault(f"{name}={value}", []).append(key)
        return found

    def is_identity(self, *names: str) -> bool:
        """Whether a relation with these names is coreference. One with no name is."""
        if names and self.source.relations:
            return not {name.lower() for name in names}.isdisjoint(
                map(str.lower, self.source.relations)
            )
        return not names or relation_names.is_identity(*names)

    def relation(self, keys: Sequence[Hashable], names: Sequence[str], line: int) -> None:
        if self.is_identity(*names):
            self.join(keys, line)
        else:
            self.source.changes[f"{names[-1][:40]!r} relations ignored (see --relation)"] += 1

    def join(self, keys: Sequence[Hashable], line: int) -> None:
        self._groups.append((line, keys))

    def document(self, text: str, name: str) -> Document:
        source = self.source
        return tokenise(
            text,
            id=name,
            language=source.language,
            char_clusters=self.clusters(),
            changes=source.changes,
            find_speakers=source.find_speakers,
        )

    def clusters(self) -> list[list[CharSpan]]:
        """A span in no relation is a singleton. With no relation, labels like `Entity 2` group."""
        for line, keys in self._groups:
            for key in keys:
                if key not in self.mentions:
                    raise self.source.error(
                        line, f"a relation points to {key}, which is not a span"
                    )
        groups = [keys for _, keys in self._groups]
        changes = self.source.changes
        labelled = ([k for k in keys if k in self.mentions] for keys in self._labelled.values())
        shared = [keys for keys in labelled if len(set(keys)) > 1]
        if groups:
            changes["numbered labels ignored, as relations give the clusters"] += len(shared)
        else:
            groups = list(shared)
            changes["mentions clustered by their numbered label"] += sum(map(len, groups))
        repeats = len(self.mentions) - len(set(self.mentions.values()))
        changes["repeated spans dropped, and their clusters merged"] += repeats
        spans = ([self.mentions[key] for key in keys] for keys in groups)
        return sorted(
            map(sorted, merged(chain(spans, ([span] for span in self.mentions.values()))))
        )
