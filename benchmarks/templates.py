"""Short texts from templates, such as those of short_texts.txt, whose head gives the markup."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path
from random import Random

from coref_plugin import Result

_WOMEN = "Anna Beatriz Chloe Dalia Elena Fatima Greta Hana Ingrid Leila Mira Nadia Priya Ruth Yuki"
_MEN = "Ahmed Boris Carlos Daniel Emeka Felix Hiroshi Ivo Jonas Kofi Luca Omar Pavel Rahul Tom"
_FIRMS = "Acme Bosch Globex Hitachi Initech Nokia Novartis Oracle Siemens Unilever Volvo Zalando"
_MARK = re.compile(r"\[(\d+) ([^\]]+)\]")


@dataclass
class Case:
    kind: str
    text: str
    marks: list[tuple[int, int, int]]
    """The number, start and end of each marked mention."""

    def is_right(self, result: Result) -> bool:
        """Bounds must be exact, but for a possessive ending. `result` has no singletons."""
        found = {
            (mention.start, mention.start + len(re.sub(r"['’]s$", "", mention.text))): number
            for number, cluster in enumerate(result.clusters)
            for mention in cluster
        }
        marked = [(number, found.get((start, end))) for number, start, end in self.marks]
        if any(number == 0 and cluster is not None for number, cluster in marked):
            return False
        return all(
            (ours == theirs != 0) == (cluster is not None and cluster == other)
            for (ours, cluster), (theirs, other) in combinations(marked, 2)
        )


def cases(path: Path, draws: int, seed: int = 0) -> Iterator[Case]:
    """Each template `draws` times, with names drawn afresh."""
    random, kind = Random(seed), ""
    for line in path.read_text("utf-8-sig").splitlines():
        if line.startswith("##"):
            kind = line.strip("# ")
        elif line.strip() and not line.startswith("#"):
            for _ in range(draws):
                yield _case(kind, line.replace("\\n", "\n").format(**_names(random)))


def shares(tried: list[Case], results: list[Result]) -> dict[str, float]:
    """The percentage of texts that are right, in all and for each kind."""
    outcomes = defaultdict(list)
    for case, result in zip(tried, results, strict=True):
        for kind in ("all", case.kind):
            outcomes[kind].append(case.is_right(result))
    return {kind: 100 * sum(right) / len(right) for kind, right in outcomes.items()}


def _names(random: Random) -> dict[str, str]:
    pools = {"FG": _WOMEN, "MN": _MEN, "OP": _FIRMS}
    names = {
        key: name
        for keys, pool in pools.items()
        for key, name in zip(keys, random.sample(pool.split(), 2))
    }
    return names | {key.lower(): name.lower() for key, name in names.items()}


def _case(kind: str, marked: str) -> Case:
    marks = []
    while found := _MARK.search(marked):
        marks.append((int(found[1]), found.start(), found.start() + len(found[2])))
        marked = marked[: found.start()] + found[2] + marked[found.end() :]
    return Case(kind, marked, marks)
