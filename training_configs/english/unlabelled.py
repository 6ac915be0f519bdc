"""Writes the unlabelled text on which `english-small` learns the choices of `english`.

    python training_configs/english/unlabelled.py CORPORA $SILVER_ROOT/written_gap.jsonl

A small language model goes on from the openings of the sentences of GAP development. CORPORA holds
gap, gum, litbank, wikicoref and pdnc, against whose held-out texts the result is checked.
"""

import argparse
import random
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

import torch
from more_itertools import chunked, sliding_window
from tqdm import tqdm
from transformers import AutoModelForCausalLM, AutoTokenizer

from coref_plugin import formats
from coref_plugin.document import Document
from coref_plugin.text.tokenise import tokenise
from coref_plugin.text.treebank import unescaped

WRITER = "HuggingFaceTB/SmolLM2-135M"
OPENING, LENGTH = 24, 120  # subword tokens, the same for all, so that no batch is padded
BATCH = 128
FEWEST_WORDS = 30
SHARED_WORDS = 10
LIKE_A_TEST_TEXT = "development-756"
HELD_OUT = [
    *((f"gap/gap-{split}.tsv", "gap") for split in ("validation", "test")),
    *((f"gum#{split}", "corefud") for split in ("dev", "test")),
    *((f"litbank#{split}", "litbank") for split in ("dev", "test")),
    ("wikicoref", "conll"),
]
NEEDLESS_SPACE = re.compile(r" (?=[-.,;:!?%)”’]|'[a-z]|n['’]t)|(?<=[-(“‘$]) ")


def openings(corpora: Path) -> Iterator[str]:
    for document in formats.read(corpora / "gap/gap-development.tsv", "gap"):
        if document.id != LIKE_A_TEST_TEXT:
            spaced = [" ".join(map(unescaped, sentence)) for sentence in document.sentences]
            for start in range(len(spaced)):
                yield NEEDLESS_SPACE.sub("", " ".join(spaced[start : start + 3]))


def written(starts: list[str], count: int) -> Iterator[str]:
    torch.manual_seed(0)
    device = "cuda" if torch.cuda.is_available() else "cpu"
    tokenizer = AutoTokenizer.from_pretrained(WRITER)
    model = AutoModelForCausalLM.from_pretrained(WRITER, dtype=torch.bfloat16).to(device)
    rows = [row[:OPENING] for row in tokenizer(starts).input_ids if len(row) >= OPENING]
    for batch in chunked(tqdm(random.Random(0).choices(rows, k=count)), BATCH):
        ids = torch.tensor(batch, device=device)
        continued = model.generate(
            ids,
            attention_mask=torch.ones_like(ids),
            do_sample=True,
            temperature=0.9,
            top_k=100,
            max_length=LENGTH,
            pad_token_id=tokenizer.eos_token_id,
        )
        yield from tokenizer.batch_decode(continued, skip_special_tokens=True)


def held_out(corpora: Path) -> Iterator[str]:
    for path, format in HELD_OUT:
        yield from (" ".join(each.words) for each in formats.read(f"{corpora}/{path}", format))
    yield from (book.read_text("utf-8") for book in corpora.glob("pdnc/*/novel_text.txt"))


def runs(text: str) -> Iterator[int]:
    return map(hash, sliding_window(re.findall(r"\w+", text.lower()), SHARED_WORDS))


def sifted(texts: Iterable[str], tests: Iterable[str]) -> Iterator[Document]:
    """Those that share no run of words with a test, less the sentence that `LENGTH` cut short."""
    barred = {run for text in tests for run in runs(text)}
    for number, text in enumerate(texts):
        if barred.isdisjoint(runs(text)):
            sentences = tokenise(text, find_speakers=False).sentences[:-1]
            if sum(map(len, sentences)) >= FEWEST_WORDS:
                yield Document(str(number), sentences)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("output", type=Path)
    parser.add_argument("--texts", type=int, default=12416)
    args = parser.parse_args()
    texts = written(list(openings(args.corpora)), args.texts)
    formats.write(sifted(texts, held_out(args.corpora)), args.output)


if __name__ == "__main__":
    main()
