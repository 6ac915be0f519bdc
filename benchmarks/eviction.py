"""What a bounded memory costs on the three longest OpenBoek texts, against an unbounded one.

    python benchmarks/eviction.py OPENBOEK_FOLDER runs/eviction

A Dutch model is first trained on excerpts of the other six texts, with the `small` preset on a
multilingual encoder. `main_character` is the share of the largest gold entity's mentions that end
up together in one cluster, averaged over the texts.
"""

import argparse
import json
from pathlib import Path
from statistics import mean

from allennlp.commands.train import train_model_from_file
from allennlp.common.util import import_module_and_submodules
from excerpts import excerpts

from coref_plugin import formats, scoring
from coref_plugin.document import Document
from coref_plugin.modules.memory import Eviction
from coref_plugin.training import archives

POLICIES = {
    "unbounded": Eviction(),
    **{f"{cap} entities": Eviction(max_entities=cap) for cap in (600, 300, 150, 75)},
    "the paper's": Eviction(singleton_idle=600, entity_idle=1200),
}
CONFIG = """
local small = import %(small)s;
(import %(experiment)s)(
  small { encoder_name:: 'sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2' },
  { type: 'coref_documents' }, %(train)s, null,
) + { model+: { slim: true } }
"""


def train(texts: list[Document], folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    formats.write((part for text in texts for part in excerpts(text, 1500)), folder / "train.jsonl")
    lib = Path(__file__).resolve().parents[1] / "training_configs" / "lib"
    paths = {name: lib / f"{name}.libsonnet" for name in ("small", "experiment")}
    paths["train"] = folder / "train.jsonl"
    config = folder / "config.jsonnet"
    config.write_text(CONFIG % {name: json.dumps(str(path)) for name, path in paths.items()})
    import_module_and_submodules("coref_plugin")
    train_model_from_file(config, folder / "run", force=True, file_friendly_logging=True)


def kept_together(gold: Document, predicted: Document) -> float:
    largest = set(max(gold.clusters, key=len))
    return max(len(largest.intersection(cluster)) for cluster in predicted.clusters) / len(largest)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("openboek", type=Path)
    parser.add_argument("folder", type=Path, help="for the model, and for results.json")
    args = parser.parse_args()

    texts = sorted(formats.read(args.openboek, "conll"), key=lambda text: len(text.words))
    archive, long = args.folder / "run" / "model.tar.gz", texts[-3:]
    if not archive.exists():
        train(texts[:-3], args.folder)
    model = archives.load(archive).model
    report: dict[str, object] = {"words": [len(text.words) for text in long]}
    for name, model.eviction in POLICIES.items():
        predicted = model(long)["predictions"]
        report[name] = {
            "conll": round(100 * scoring.score(long, predicted)["conll"], 1),
            "main_character": round(mean(map(kept_together, long, predicted)), 3),
        }
    (args.folder / "results.json").write_text(json.dumps(report, indent=2) + "\n")


if __name__ == "__main__":
    main()
