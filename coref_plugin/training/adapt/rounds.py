"""One round of adaptation: hold out, score, train, and score again."""

import hashlib
import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from coref_plugin import formats
from coref_plugin._util.files import AnyPath, atomic_write
from coref_plugin._util.progress import progress_bar, quiet_libraries
from coref_plugin.archive.contents import HISTORY, Stored
from coref_plugin.archive.unpacking import lasting_name, model_keys, stamp, unpacked
from coref_plugin.document import Document
from coref_plugin.errors import CorefError
from coref_plugin.inference.loading import DEFAULT_MODEL, cuda_device
from coref_plugin.scoring.bootstrap import paired_bootstrap
from coref_plugin.scoring.corpus import count_pairs
from coref_plugin.scoring.counts import Counts, summarise
from coref_plugin.training import sources
from coref_plugin.training.adapt import data
from coref_plugin.training.adapt.config import Plan, jsonnet
from coref_plugin.training.adapt.history import History
from coref_plugin.training.adapt.ordering import least_sure_first

Annotated = AnyPath | Sequence[AnyPath] | Sequence[Document]

TO_LABEL = "to_label.txt"
_UNFINISHED = "unfinished"
"""A file in the folder of a round that has yet to end. It holds a hash of what the round is."""
# A bootstrap over fewer documents than this gives too narrow an interval to trust.
_FEW_DOCUMENTS = 5
_ADAPTED_LAYERS = 6


@dataclass(frozen=True)
class Adaptation:
    """Scores are CoNLL F1 on the held-out documents, from 0 to 1."""

    archive: Path
    before: float
    after: float
    interval: tuple[float, float] | None
    """Of the gain, at 95%, by a paired bootstrap over documents. One document gives none."""
    held_out: int
    to_label: tuple[str, ...] = ()
    """The ids of the unlabelled documents, from the one that the new model is least sure of."""

    @property
    def gain(self) -> float:
        return self.after - self.before

    @property
    def conclusive(self) -> bool:
        """Whether the held-out documents are enough to tell the change from chance."""
        low, high = self.interval or (0, 0)
        return self.held_out >= _FEW_DOCUMENTS and not low <= 0 <= high


def adapt(
    documents: Annotated,
    output: AnyPath,
    *,
    model: AnyPath = DEFAULT_MODEL,
    dev: Annotated | None = None,
    unlabelled: AnyPath | Sequence[AnyPath] | None = None,
    conventions: str | None = None,
    tune: bool = False,
    epochs: int | None = None,
    seed: int = 1,
    slim: bool = False,
    device: str | None = None,
    encoder_folder: AnyPath | None = None,
    quiet: bool = False,
    report: Callable[[str], object] = lambda line: None,
    **reading: Any,
) -> Adaptation:
    """Train `model` further on annotated files or Documents, into the folder `output`.

    unlabelled: raw texts to put in the order in which to label them, also in `to_label.txt`.
    conventions: where the model knows several, those to start from; by default, the best on dev.
    tune: train adapters in the encoder too.

    The same call resumes a round that was killed. `report` is given a line for each setting, and
    for each score. `reading` takes the options of `formats.read`.
    """
    folder = Path(output).expanduser().absolute()
    resuming = (folder / _UNFINISHED).is_file()
    if not resuming and folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise CorefError(f"{output} already holds something: name a new folder, or remove it")
    if epochs is not None and epochs < 1:
        raise CorefError("--epochs must be at least 1")
    if not 0 <= seed < 2**32:
        raise CorefError(f"--seed must be from 0 to {2**32 - 1}")
    if (language := reading.get("language") or model_keys(model).get("language", "en")) != "en":
        reading["language"] = language
    given = data.read(documents, reading)
    given_dev = None if dev is None else data.read(dev, reading)
    of_raw_text = {key: reading.get(key) for key in ("encoding", "language")}
    raw = (
        []
        if unlabelled is None
        else data.read_raw(unlabelled, of_raw_text, given + (given_dev or []))
    )
    with unpacked(model) as source:
        source_config, history = Stored(source).config, History.read(source)
    train, held_out, history = data.split(given, given_dev, history, seed)
    singletons = data.marks_singletons(given)
    report(f"train: {_sizes(train)}\nheld out: {_sizes(held_out)}")
    report(
        f"singletons: {'marked, so they are learned and scored' if singletons else 'not marked'}"
    )

    gpu = None if device is None else cuda_device(device)
    encoder_folder = None if encoder_folder is None else os.path.abspath(encoder_folder)
    with quiet_libraries(quiet):
        start = _source(model, source_config["model"], encoder_folder, gpu)
    names = [conventions] if conventions else start.conventions.names or [None]
    tried = {name: _counts(start, held_out, singletons, name) for name in names}
    conventions, before = max(tried.items(), key=lambda item: _f1(item[1]))
    if len(tried) > 1:
        scores = ", ".join(f"{name} {100 * _f1(counts):.1f}" for name, counts in tried.items())
        report(f"conventions: {conventions}, the best on the held-out set ({scores})")
    plan = Plan(
        source=lasting_name(model),
        folder=folder,
        singletons=singletons,
        span_width=data.span_width(train),
        epochs=epochs or data.epochs(train),
        seed=seed,
        slim=slim,
        cuda_device=gpu,
        encoder_folder=encoder_folder,
        conventions=conventions,
        adapted_layers=min(_ADAPTED_LAYERS, start.encoder.layers[-1]) if tune else 0,
    )
    del start
    config = jsonnet(plan, source_config)
    identity = hashlib.sha256(repr((config, stamp(model), train, held_out)).encode()).hexdigest()
    if resuming and (folder / _UNFINISHED).read_text() != identity:
        raise CorefError(
            f"{output} holds an unfinished run with other documents or settings: "
            "repeat its command to finish it, or name a new folder"
        )
    report(f"longest span: {plan.span_width} words")
    report(f"epochs: {plan.epochs}" + ", resuming an unfinished run" * resuming)
    report(f"CoNLL F1 before: {100 * _f1(before):.1f}")
    for name, content in (_UNFINISHED, identity), ("config.jsonnet", config):
        with atomic_write(folder / name) as file:
            file.write(content)
    formats.write(train, folder / "train.jsonl")
    formats.write(held_out, folder / "dev.jsonl")
    history.write(folder / HISTORY)
    after = _counts(_train(plan, len(train), quiet), held_out, singletons, conventions)
    report(f"CoNLL F1 after:  {100 * _f1(after):.1f}")
    test = paired_bootstrap(after, before, seed=seed) if len(held_out) > 1 else None
    interval = (test["low"], test["high"]) if test else None
    archive = Path(output, "model.tar.gz")
    to_label = () if unlabelled is None else _to_label(raw, plan, device, quiet)
    return Adaptation(archive, _f1(before), _f1(after), interval, len(held_out), to_label)


def _to_label(raw: list[Document], plan: Plan, device: str | None, quiet: bool) -> tuple[str, ...]:
    from coref_plugin.inference.resolver import load

    with quiet_libraries(quiet):
        model = load(
            plan.folder / "model.tar.gz", device=device or "cpu", encoder_folder=plan.encoder_folder
        )
    ids = least_sure_first(model.pipe(raw))
    with atomic_write(plan.folder / TO_LABEL) as file:
        file.writelines(f"{id}\n" for id in ids)
    return tuple(ids)


def _sizes(documents: list[Document]) -> str:
    words = sum(len(document.words) for document in documents)
    mentions = sum(len(document.mentions) for document in documents)
    plural = "" if len(documents) == 1 else "s"
    return f"{len(documents):,} document{plural}, {words:,} words, {mentions:,} mentions"


def _source(name: AnyPath, config: dict[str, Any], folder: str | None, gpu: int | None) -> Any:
    """On the device that the trainer will take."""
    import torch

    model = sources.load(name, config, folder)
    gpu = min(torch.cuda.device_count() - 1, 0) if gpu is None else gpu
    return model.cuda(gpu) if gpu >= 0 else model


def _counts(model: Any, gold: list[Document], singletons: bool, conventions: str | None) -> Counts:
    from coref_plugin.models.stream import Options
    from coref_plugin.training.evaluation import predict

    predicted = predict(model, gold, Options(singletons=singletons, conventions=conventions))
    return count_pairs(zip(gold, predicted, strict=True), singletons)


def _f1(counts: Counts) -> float:
    return summarise(counts.sum(0))["conll"]


def _train(plan: Plan, documents: int, quiet: bool) -> Any:
    from torch.optim.optimizer import register_optimizer_step_post_hook

    from coref_plugin.training import runs

    done = len(list(plan.folder.glob("metrics_epoch_*.json"))) * documents
    steps = {"total": plan.epochs * documents, "initial": done, "unit": " steps"}
    with (
        quiet_libraries(quiet),
        progress_bar("training", quiet, **steps) as bar,
        register_optimizer_step_post_hook(lambda *_: bar.update()),
    ):
        model = runs.run(plan.folder / "config.jsonnet", plan.folder, silent=True)
    for path in [*runs.checkpoints(plan.folder), plan.folder / _UNFINISHED]:
        path.unlink()
    return model
