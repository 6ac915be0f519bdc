"""Clusters as CorefUD's `Entity` items, in the rows that were read or in new ones."""

from collections.abc import Iterable, Iterator
from itertools import accumulate, count, pairwise
from typing import TextIO

from coref_plugin._util.change_counts import Changes
from coref_plugin.document import Document, Span
from coref_plugin.formats.columns.brackets import bracket_items
from coref_plugin.formats.columns.cells import as_cell, count_losses, is_number
from coref_plugin.formats.columns.conllu_rows import NEWDOC, key_and_value
from coref_plugin.formats.columns.kept import with_columns
from coref_plugin.text.offsets import outside_mentions

FIELDS = "# global.Entity = eid-etype-head-other"
ID, HEAD, MISC = 0, 6, 9
# These name the entities of the annotation that is being replaced.
ENTITY_LINKS = ("bridge", "splitante", "split")


def dump(documents: Iterable[Document], file: TextIO, changes: Changes) -> None:
    # CorefUD wants the ids of entities and of sentences to be unique in the file.
    first_entity, sentence_ids = 1, count(1)
    for document, columns, alone in with_columns(documents, "conllu", changes):
        if columns is None:
            lines, word_lines = _new_lines(document, sentence_ids, changes)
        else:
            lines, word_lines = columns.lines, columns.word_lines
            _, crossed = _bounds(document)
            changes["mentions kept across sentences, which CorefUD's tools refuse"] += crossed
        rows = _rows(lines)
        entities = _entities(document, first_entity, rows, word_lines, changes)
        first_entity += len(document.clusters)
        written = [
            "\t".join([*row[:MISC], _misc(row[MISC], entities.get(place), changes)])
            if row
            else line
            for place, (line, row) in enumerate(zip(lines, rows))
        ]
        file.writelines(f"{line}\n" for line in _headed(written, document, alone, changes))


def _entities(
    document: Document, first: int, rows: list[list[str]], word_lines: list[int], changes: Changes
) -> dict[int, str]:
    """The value of `Entity` for each line that has one. Entities are numbered from `first`."""
    types = [name if name and name.isalnum() else "" for name in document.cluster_types]
    items = bracket_items(
        document.clusters,
        changes,
        opening=lambda n, span: f"e{first + n}-{types[n]}-{_head(span, rows, word_lines)}",
        closing=lambda n: f"e{first + n}",
    )
    return {word_lines[word]: "".join(brackets) for word, brackets in items.items()}


def _rows(lines: list[str]) -> list[list[str]]:
    return [line.split("\t") if line and line[0] != "#" else [] for line in lines]


def _misc(misc: str, entity: str | None, changes: Changes) -> str:
    """`Entity` takes its place in the alphabetical order that CoNLL-U's tools keep."""
    if misc == "_" and not entity:
        return misc
    items = {item: item.partition("=")[0].lower() for item in misc.split("|") if item != "_"}
    changes["Bridge and SplitAnte items dropped"] += sum(k in ENTITY_LINKS for k in items.values())
    kept = [item for item, key in items.items() if key not in ("entity", *ENTITY_LINKS)]
    if entity:
        later = (place for place, item in enumerate(kept) if items[item] > "entity")
        kept.insert(next(later, len(kept)), f"Entity={entity}")
    return "|".join(kept) or "_"


def _head(span: Span, rows: list[list[str]], word_lines: list[int]) -> int:
    """The word of the mention that is highest in the tree, counted from 1 with empty nodes.

    CorefUD's scorer matches mentions by their heads. With no tree, it is the first word.
    """
    first, last = word_lines[span[0]], word_lines[span[1]]
    if first == last:
        return 1
    nodes = [row for row in rows[first : last + 1] if row and "-" not in row[ID]]
    start = span[0] - int(rows[first][ID]) + 1  # of the sentence, among the document's words

    def height(row: list[str]) -> tuple[bool, int]:
        is_punctuation, depth = row[3] == "PUNCT", 0
        while is_number(row[HEAD]) and row[HEAD] != "0" and depth < 100:  # a circle has no top
            parent = start + int(row[HEAD]) - 1
            if not 0 <= parent < len(word_lines):
                break
            row, depth = rows[word_lines[parent]], depth + 1
        return is_punctuation, depth

    inside = {row[ID] for row in nodes}
    tops = [row for row in nodes if is_number(row[ID]) and row[HEAD] not in inside]
    return nodes.index(min(tops or nodes[:1], key=height)) + 1


def _headed(lines: list[str], document: Document, alone: bool, changes: Changes) -> list[str]:
    """The lines with our `global.Entity`, a `newdoc` if one is needed, and a blank line last."""
    keys = {n: key_and_value(line)[0] for n, line in enumerate(lines) if line.startswith("#")}
    declared = next((n for n, key in keys.items() if key == "global.entity"), None)
    newdoc = next((n for n, key in keys.items() if key in NEWDOC), None)
    if declared is None:
        lines.insert(0 if newdoc is None else newdoc + 1, FIELDS)
    else:
        lines = [FIELDS if keys.get(n) == "global.entity" else line for n, line in enumerate(lines)]
    if newdoc is None and not alone:
        lines.insert(0, _newdoc(document, changes))
    return [*lines, ""] if lines[-1] and not lines[-1].startswith("#") else lines


def _newdoc(document: Document, changes: Changes) -> str:
    return f"# newdoc id = {as_cell(document.id, 'ids', changes)}"


def _bounds(document: Document) -> tuple[list[int], int]:
    """Where sentences start and end outside any mention, and the number that do inside one."""
    bounds = sorted(set(accumulate(map(len, document.sentences), initial=0)))
    outside = outside_mentions(bounds, document.clusters)
    return outside, len(bounds) - len(outside)


def _new_lines(
    document: Document, sentence_ids: Iterator[int], changes: Changes
) -> tuple[list[str], list[int]]:
    count_losses(document, changes)
    lines = [_newdoc(document, changes), FIELDS]
    if document.genre:
        lines.append(f"# meta::genre = {as_cell(document.genre, 'genres', changes)}")
    bounds, crossed = _bounds(document)
    changes["sentences joined, as CorefUD has no mention across sentences"] += crossed
    words = [as_cell(word, "words", changes) for word in document.words]
    for start, stop in pairwise(bounds):
        lines.append(f"# sent_id = {next(sentence_ids)}")
        lines += _sentence(document, words[start:stop], start, changes)
    return lines, [place for place, line in enumerate(lines) if line and line[0] != "#"]


def _sentence(document: Document, words: list[str], start: int, changes: Changes) -> Iterator[str]:
    """There is no syntax to write, but a tree needs one root: all words hang from the first."""
    stop = start + len(words)
    speakers = document.speakers[start:stop] if document.speakers else [""]
    changes["sentences given to the first of their speakers"] += len(set(speakers)) > 1
    if speakers[0]:
        yield f"# speaker = {as_cell(speakers[0], 'speakers', changes)}"
    offsets = (document.offsets or [])[start:stop]
    glued = {n for n in range(len(offsets) - 1) if offsets[n][1] == offsets[n + 1][0]}
    text = "".join(word if n in glued else f"{word} " for n, word in enumerate(words))
    yield f"# text = {text[:-1]}"
    for number, word in enumerate(words):
        tree = "1\tdep" if number else "0\troot"
        misc = "SpaceAfter=No" if number in glued else "_"
        yield f"{number + 1}\t{word}\t_\t_\t_\t_\t{tree}\t_\t{misc}"
    yield ""
