"""How often the gold keeps apart the pairs that `modules/narrative/contrasts.py` does.

    python benchmarks/contrasts.py CORPORA

It reads GUM's train and dev sets and the train set of LitBank's fold 0, in `english`'s segments.
"""

import argparse
from collections import Counter
from pathlib import Path

import coref_plugin
from coref_plugin import formats
from coref_plugin.modules.cursor import windows
from coref_plugin.modules.narrative.contrasts import contrasts

SETS = [("gum#train", "corefud"), ("gum#dev", "corefud"), ("litbank#train", "litbank")]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    corpora = parser.parse_args().corpora
    segmenter = coref_plugin.load("english")._model.encoder.segmenter
    are_two: Counter[bool] = Counter()
    for document in (each for path, kind in SETS for each in formats.read(corpora / path, kind)):
        entity_of = {span: n for n, cluster in enumerate(document.clusters) for span in cluster}
        start = 0
        for window in windows(document, segmenter):
            length = len(window.segment.words)
            spans = [span for span in window.gold if span[1] < length]
            entities = [entity_of[first + start, last + start] for first, last in spans]
            are_two.update(entities[a] != entities[b] for a, b in set(contrasts(window, spans)))
            start += length
    print(f"{are_two[True]:,} of {are_two.total():,}")


if __name__ == "__main__":
    main()
