"""How the teacher's time grows with a document's length.

    LITBANK_ROOT=... python benchmarks/rules.py

One text is repeated, the hardest case: each name and head recurs, and clusters grow without end.
Exits with 1 if a word of the longest document costs over twice what one of the shortest does.
"""

import os
import sys
from time import process_time

from coref_plugin import formats
from coref_plugin.document import Document
from coref_plugin.rules.parsing import load_pipeline, parse, tree
from coref_plugin.rules.teacher import Teacher

COPIES = (2, 8, 32)
LIMIT = 2.0


def main() -> int:
    sample = next(formats.read(f"{os.environ['LITBANK_ROOT']}#train"))
    teacher, pipeline = Teacher(), load_pipeline("en_core_web_sm")
    teacher.label(sample)
    costs = []
    print("words     parsing s  rules s  time a word, against the shortest")
    for copies in COPIES:
        document = Document("long", sample.sentences * copies)
        start = process_time()
        words = tree(parse(document, pipeline))
        parsed = process_time()
        teacher._label_parsed(document, words)
        end = process_time()
        costs.append((end - start) / len(words))
        ratio = costs[-1] / costs[0]
        print(f"{len(words):<9,} {parsed - start:9.2f} {end - parsed:8.2f}  {ratio:.2f}")
    return int(costs[-1] > LIMIT * costs[0])


if __name__ == "__main__":
    sys.exit(main())
