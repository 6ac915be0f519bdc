"""What `coref adapt` gains from each source on mail, which none has seen, and how long it takes.

    python benchmarks/adaptation.py CORPORA

CORPORA holds enron, as for domains.py, and litbank. The time is for ten LitBank documents, with an
empty cache.
"""

import argparse
import json
import os
import time
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

from domains import f1, mail

import coref_plugin
from coref_plugin import formats


def gain(source: str, corpora: Path, folder: Path) -> dict[str, float]:
    pool, test = mail(corpora)
    done = coref_plugin.adapt(pool, folder, model=source, slim=True, quiet=True)
    return {"before": f1(source, test), "after": f1(done.archive, test)}


def minutes(source: str, corpora: Path, folder: Path) -> float:
    documents = list(islice(formats.read(f"{corpora / 'litbank'}#dev", "litbank"), 10))
    os.environ["COREF_CACHE"] = str(folder / "cache")
    start = time.perf_counter()
    coref_plugin.adapt(documents, folder / "run", model=source, quiet=True)
    return round((time.perf_counter() - start) / 60, 1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--sources", nargs="+", default=["english", "general"])
    args = parser.parse_args()
    with TemporaryDirectory() as scratch:
        report: dict = {
            source: gain(source, args.corpora, Path(scratch, str(number)))
            for number, source in enumerate(args.sources)
        }
        report["minutes"] = minutes(args.sources[0], args.corpora, Path(scratch))
    print(json.dumps(report, indent=2))


if __name__ == "__main__":
    main()
