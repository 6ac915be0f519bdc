"""Resolve a text with the bundled model, adapt it to other guidelines, and show the difference.

Each step is a `coref` command, printed as it runs. They share a process to save its start-up time.
"""

import argparse
import shlex
import shutil
import sys
from pathlib import Path

from coref_plugin import formats, scoring
from coref_plugin.cli.main import main as run_command
from coref_plugin.inference.loading import DEFAULT_MODEL

HERE = Path(__file__).parent


def coref(*arguments: object) -> None:
    words = [str(argument).removeprefix(f"{Path.cwd()}/") for argument in arguments]
    print(f"\n$ coref {shlex.join(words)}", flush=True)
    if code := run_command(words):
        sys.exit(code)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default=DEFAULT_MODEL)
    parser.add_argument("--output", type=Path, default=Path("runs/demo"))
    args = parser.parse_args()
    story, train, test = HERE / "story.txt", HERE / "corpus/train.jsonl", HERE / "corpus/test.jsonl"
    adapted = args.output / "adapted"
    if adapted.exists():
        shutil.rmtree(adapted)

    print(f"1. Resolve a text\n\n{story.read_text('utf-8').strip()}")
    coref("predict", story, "--model", args.model, "--to", "resolved")

    print("\n2. Adapt the model to a small, model-labelled corpus that marks only people and boats")
    coref("adapt", train, "--model", args.model, "-o", adapted, "--slim")

    print("\n3. Compare the two models on documents that neither has seen")
    f1 = {}
    for name, model in ("before", args.model), ("after", adapted / "model.tar.gz"):
        predicted = args.output / f"{name}.jsonl"
        coref("predict", test, "--model", model, "--singletons", "-o", predicted, "-q")
        f1[name] = 100 * scoring.score(formats.read(test), formats.read(predicted))["conll"]
    print(f"\nCoNLL F1, singletons counted: {f1['before']:.1f} before, {f1['after']:.1f} after")

    print("\n4. Look at the mistakes that are left")
    page, model = args.output / "harbour.html", adapted / "model.tar.gz"
    coref("predict", test, "--model", model, "--singletons", "--gold", test, "-o", page, "-q")
    print(f"\nOpen {page} in a browser, and click a mention to follow its entity.")
    if f1["after"] <= f1["before"]:
        print("The adapted model is no better than the one it started from.", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
