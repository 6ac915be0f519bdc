"""WebAnno TSV 3.3, with clusters as chains of INCEpTION's built-in Coreference layer."""

import re
from bisect import bisect_left
from collections import defaultdict
from itertools import islice

from coref_plugin._util.change_counts import Changes
from coref_plugin.document import CharSpan, Document
from coref_plugin.formats.standoff.marked_text import marked_text
from coref_plugin.formats.standoff.quotes import to_utf16
from coref_plugin.formats.standoff.webanno_rows import ESCAPES

HEADER = (
    "#FORMAT=WebAnno TSV 3.3\n"
    "#T_CH=de.tudarmstadt.ukp.dkpro.core.api.coref.type.CoreferenceLink"
    "|referenceRelation|referenceType\n\n"
)
LETTERS = {character: letter for letter, character in ESCAPES.items()}
CONTROL = re.compile(r"[\0-\n\f-\x1f]")
ESCAPED = re.compile(rf"\\|{CONTROL.pattern}")


def files(document: Document, changes: Changes) -> dict[str, str]:
    document, chains = marked_text(document, changes)
    text, sentences = document.text or "", _sentences(document)
    if not sentences:
        changes["empty documents left out, which INCEpTION cannot open"] += 1
        return {}
    links = _links(chains, [start for sentence in sentences for start, _ in sentence])
    units, lines, position, written = to_utf16(text), [HEADER], 0, 0
    for number, sentence in enumerate(sentences, 1):
        first, last = sentence[0][0], sentence[-1][1]
        changes["pieces of markup between sentences written as spaces"] += bool(
            text[written:first].strip()
        )
        lines += ["\n", *(f"#Text={_escaped(line)}\n" for line in text[first:last].split("\n"))]
        for token, (start, end) in enumerate(sentence, 1):
            word = (
                _escaped(text[start:end]) if CONTROL.search(text, start, end) else text[start:end]
            )
            relations = "|".join(f"*->{chain}-{link}" for chain, link in links[position]) or "_"
            types = "|".join(f"*[{chain}]" for chain, _ in links[position]) or "_"
            offsets = f"{units(start)}-{units(end)}"
            lines.append(f"{number}-{token}\t{offsets}\t{word}\t{relations}\t{types}\t\n")
            position += 1
        written = last
    return {".tsv": "".join(lines)}


def _sentences(document: Document) -> list[list[CharSpan]]:
    """The slices of the words that are not blank, without the whitespace at their edges."""
    text, offsets, sentences = document.text or "", iter(document.offsets or []), []
    for sentence in document.sentences:
        words = [(start, text[start:end]) for start, end in islice(offsets, len(sentence))]
        sentences.append(
            [
                (start + len(word) - len(word.lstrip()), start + len(word.rstrip()))
                for start, word in words
                if word.strip()
            ]
        )
    return list(filter(None, sentences))


def _links(chains: list[list[CharSpan]], starts: list[int]) -> dict[int, list[tuple[int, int]]]:
    """For each token, the chain and the place in it of each mention that covers the token."""
    links = defaultdict(list)
    for chain, spans in enumerate(chains, 1):
        for link, (start, end) in enumerate(spans, 1):
            for token in range(bisect_left(starts, start), bisect_left(starts, end)):
                links[token].append((chain, link))
    return links


def _escaped(text: str) -> str:
    return ESCAPED.sub(lambda found: "\\" + LETTERS.get(found[0], found[0]), text)
