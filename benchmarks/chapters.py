"""Whether each character of a whole novel stays one entity.

    python benchmarks/chapters.py emma.txt Emma Harriet "Mr. Knightley"

Names stand in for gold clusters, which no whole novel has in our corpora: give names that
each belong to a different character. `together` is the share of a name's mentions that are in its
largest cluster. `entities` counts those clusters, and falls short of the names if two are merged.
"""

import argparse
import json
from collections import Counter
from pathlib import Path
from typing import Any

from coref_plugin import formats
from coref_plugin.document import Document
from coref_plugin.modules.memory import Eviction
from coref_plugin.training import archives


def follow(names: list[str], predicted: Document) -> dict[str, Any]:
    words = predicted.words
    clusters_of: dict[str, Counter[int]] = {name: Counter() for name in names}
    for number, cluster in enumerate(predicted.clusters):
        for first, last in cluster:
            if (text := " ".join(words[first : last + 1])) in clusters_of:
                clusters_of[text][number] += 1
    if missing := [name for name, counts in clusters_of.items() if not counts]:
        raise SystemExit(f"no mention reads {missing[0]!r}")
    homes = {name: counts.most_common(1)[0] for name, counts in clusters_of.items()}
    mentions = sum(counts.total() for counts in clusters_of.values())
    return {
        "together": round(sum(count for _, count in homes.values()) / mentions, 3),
        "entities": len({number for number, _ in homes.values()}),
        "by_name": {name: f"{homes[name][1]} of {clusters_of[name].total()}" for name in names},
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("novel", type=Path)
    parser.add_argument("names", nargs="+")
    parser.add_argument("--model", default="literature")
    args = parser.parse_args()

    (novel,) = formats.read(args.novel)
    model = archives.load(args.model).model
    report: dict[str, object] = {"words": len(novel.words)}
    for setting, bonus, eviction in [
        ("the model as it is", model.name_bonus, model.eviction),
        ("no name bonus", 0, model.eviction),
        ("the paper's eviction", model.name_bonus, Eviction(singleton_idle=600, entity_idle=1200)),
    ]:
        model.name_bonus, model.eviction = bonus, eviction
        report[setting] = follow(args.names, *model([novel])["predictions"])
    print(json.dumps(report, indent=2))


if __name__ == "__main__":
    main()
