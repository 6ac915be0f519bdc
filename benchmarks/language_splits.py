"""Splits the corpora of `multilingual` by document, into OUT/<language>/<split>.jsonl.

    python benchmarks/language_splits.py CORPORA OUT

NARC has its own splits. Of the others, sorted by id, every fifth document from the first is test,
and every tenth from the third is dev. Files that are damaged as published are left out.
"""

import argparse
from pathlib import Path

from coref_plugin import formats

FOLDERS = {
    "de": "gerdracor",
    "es": "ancora_es",
    "fr": "fr_litbank",
    "ko": "ecmt_ko",
    "nl": "openboek/coref",
    "ru": "rucor_ru",
}
SPLITS = ("train", "dev", "test")


def split_of(number: int) -> str:
    return "test" if number % 5 == 0 else "dev" if number % 10 == 2 else "train"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("out", type=Path)
    args = parser.parse_args()
    for split in SPLITS:
        documents = formats.read(f"{args.corpora / 'narc'}#{split}", "corefud", merge=True)
        formats.write(documents, args.out / "nb" / f"{split}.jsonl")
    for language, folder in FOLDERS.items():
        tokeniser = language if language == "fr" else None
        read = formats.read(args.corpora / folder, language=tokeniser, merge=True, skip_bad=True)
        ordered = sorted(read, key=lambda each: each.id)
        for split in SPLITS:
            chosen = [each for number, each in enumerate(ordered) if split_of(number) == split]
            formats.write(chosen, args.out / language / f"{split}.jsonl")


if __name__ == "__main__":
    main()
