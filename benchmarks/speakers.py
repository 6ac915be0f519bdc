"""What reading speakers from raw text gains, on mail threads and on conversations.

    python benchmarks/speakers.py CORPORA --model english --split test

CORPORA holds the folders enron (with dev/*.conll of github.com/paragdakle/emailcoref) and gum.
Both are turned back into raw text, and resolved with and without `find_speakers`. Every third
Enron thread is the dev split here, and the others are the test split. It prints one table.
"""

import argparse
import logging
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate, pairwise
from pathlib import Path

import numpy as np

import coref_plugin
from coref_plugin import Document, formats
from coref_plugin.document import CharSpan
from coref_plugin.scoring.counts import count_clusters, summarise
from coref_plugin.text.english.words import is_a

NO_SPACE_BEFORE = re.compile(r"[.,;:!?%)\]>/-]+|['’](s|m|d|re|ve|ll)|n['’]t", re.IGNORECASE)
NO_SPACE_AFTER = ("(", "[", "<", "$", "/", "-")
PEOPLE_LINE = re.compile(r"^(X-)?(From|To|Cc|Bcc):.*", re.IGNORECASE | re.MULTILINE)


@dataclass
class Case:
    text: str
    clusters: list[list[CharSpan]]
    entity_of_label: dict[CharSpan, int]
    """The names that head turns and messages, with the number of each one's gold cluster."""
    unscored: list[CharSpan]
    """Labels that were added to the corpus's text."""


def raw(document: Document, openings: list[str]) -> tuple[str, list[list[CharSpan]], list[int]]:
    """The text with an opening before each sentence, its clusters, and where the openings start."""
    text, offsets, starts = "", [], []
    for opening, sentence in zip(openings, document.sentences, strict=True):
        starts.append(len(text))
        text += opening
        for previous, word in pairwise(["(", *sentence]):
            text += "" if previous in NO_SPACE_AFTER or NO_SPACE_BEFORE.fullmatch(word) else " "
            offsets.append((len(text), len(text) + len(word)))
            text += word
    clusters = [[(offsets[a][0], offsets[b][1]) for a, b in each] for each in document.clusters]
    return text, clusters, starts


def enron(corpora: Path, split: str) -> Iterator[Case]:
    """A sentence a line. The headers are part of the corpus's text, and of its annotation."""
    for number, document in enumerate(formats.read(corpora / "enron" / "dev", "conll")):
        if (number % 3 == 0) == (split == "dev"):
            text, clusters, _ = raw(document, ["\n"] * len(document.sentences))
            lines = [line.span() for line in PEOPLE_LINE.finditer(text)]
            labels = {
                span: entity
                for entity, cluster in enumerate(clusters)
                for span in cluster
                if overlaps(span, lines)
            }
            yield Case(text, clusters, labels, [])


def conversations(corpora: Path, split: str) -> Iterator[Case]:
    """A turn a line, as "Name: words". A label is of the entity that has most of its "I"."""
    for document in formats.read(f"{corpora / 'gum'}#{split}", "corefud"):
        if "_conversation_" not in document.id or not document.speakers:
            continue
        firsts = list(accumulate(map(len, document.sentences), initial=0))[:-1]
        speakers = [document.speakers[first] or "Unknown" for first in firsts]
        openings = [" " if a == b else f"\n{b}: " for a, b in pairwise(["", *speakers])]
        text, clusters, starts = raw(document, openings)
        words = document.words
        votes = Counter(
            (document.speakers[first], entity)
            for entity, cluster in enumerate(document.clusters)
            for first, last in cluster
            if first == last and is_a(words[first], "first_person")
        )
        entity_of = {speaker: entity for (speaker, entity), _ in reversed(votes.most_common())}
        labels = {
            (start + 1, start + 1 + len(speaker)): entity_of.get(speaker, -1)
            for start, speaker, opening in zip(starts, speakers, openings)
            if opening != " "
        }
        yield Case(text, clusters, labels, list(labels))


def overlaps(span: CharSpan, others: list[CharSpan]) -> bool:
    return any(span[0] < end and start < span[1] for start, end in others)


def named_rightly(case: Case, found: list[list[CharSpan]], person: str) -> list[bool]:
    """For each such pronoun of a labelled entity: are most labels in its cluster that entity's?"""
    named = {}
    for cluster in found:
        entities = Counter(case.entity_of_label[s] for s in cluster if s in case.entity_of_label)
        for entity, count in entities.most_common(1):
            if 2 * count > entities.total():
                named |= dict.fromkeys(cluster, entity)
    return [
        named.get((start, end)) == entity
        for entity in set(case.entity_of_label.values()) - {-1}
        for start, end in case.clusters[entity]
        if is_a(case.text[start:end], person)
    ]


def figures(cases: list[Case], found: list[list[list[CharSpan]]]) -> list[float]:
    counts = []
    for case, clusters in zip(cases, found, strict=True):
        scored = [[s for s in each if not overlaps(s, case.unscored)] for each in clusters]
        counts.append(count_clusters(case.clusters, list(filter(None, scored)), False))
    shares = [
        np.mean([right for pair in zip(cases, found) for right in named_rightly(*pair, person)])
        for person in ("first_person", "second_person")
    ]
    return [100 * x for x in (summarise(np.sum(counts, 0))["conll"], *shares)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--model", default="english")
    parser.add_argument("--split", choices=["dev", "test"], default="test")
    parser.add_argument("--runtime", default="int8")
    args = parser.parse_args()
    logging.disable(logging.WARNING)
    resolver = coref_plugin.load(args.model, runtime=args.runtime)
    print('| text | documents | CoNLL F1 | "I" on the right name | "you" on the right name |')
    print("|---|---|---|---|---|")
    for name, read, conventions in (
        ("Enron threads", enron, "ontonotes"),
        ("GUM conversations", conversations, "gum"),
    ):
        cases = list(read(args.corpora, args.split))
        chosen = conventions if conventions in resolver.conventions else None
        rows = []
        for find_speakers in False, True:
            texts = (case.text for case in cases)
            results = resolver.pipe(texts, conventions=chosen, find_speakers=find_speakers)
            rows.append(figures(cases, [result.char_clusters for result in results]))
        cells = " | ".join(f"{before:.1f} → {after:.1f}" for before, after in zip(*rows))
        print(f"| {name} | {len(cases)} | {cells} |", flush=True)


if __name__ == "__main__":
    main()
