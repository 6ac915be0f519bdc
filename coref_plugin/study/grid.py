"""Turns the variants of a study into cells: one training config and its evaluations each."""

from collections.abc import Iterator
from copy import deepcopy
from dataclasses import dataclass, field
from itertools import product
from math import ceil, prod

from coref_plugin.errors import CorefError
from coref_plugin.scoring.overlap import singleton_setting
from coref_plugin.study.spec import Json, folder_name

MAX_CELLS = 10_000
AXES = {"size": "sizes", "fold": "folds", "seed": "seeds", "trainable_layers": "trainable_layers"}
_READERS = ("dataset_reader", "validation_dataset_reader")


@dataclass(frozen=True)
class Cell:
    """One point of the grid. An axis that is None stays as the variant's config has it."""

    variant: str
    size: int | None
    fold: int | None
    seed: int | None
    trainable_layers: int | None
    config: Json
    """What `allennlp train` is given."""
    data: dict[str, Json]
    """The `reader`, `data_path` and `singletons` of dev, test and perhaps source_test."""
    predictions: str | None = None
    """A file that stands in for a model."""
    gold_mentions: bool = False
    dev_study: Json = field(default_factory=dict)
    keep_weights: bool = False

    @property
    def name(self) -> str:
        """Also the cell's folder, so adding to a grid leaves finished cells in place."""
        parts = [f"{axis}-{value}" for axis, value in self.position.items() if value is not None]
        return f"{folder_name(self.variant)}/{'_'.join(parts).replace('trainable_', '') or 'all'}"

    @property
    def position(self) -> dict[str, int | None]:
        return {axis: getattr(self, axis) for axis in AXES}

    @property
    def trains(self) -> bool:
        return self.size != 0 and self.predictions is None

    @property
    def source(self) -> str | None:
        return source_archive(self.config)

    @property
    def metric(self) -> str:
        """The score that chooses the epoch is the one that is reported."""
        chosen = self.config.get("trainer", {}).get("validation_metric")
        return "exact_match" if chosen == "+exact_match_f1" else "conll"


def source_archive(config: Json) -> str | None:
    return config["model"].get("source_archive")


def _starts_from_whole_model(config: Json) -> bool:
    return bool(source_archive(config)) and config["model"].get("source_parts", "model") == "model"


def make_cells(variants: list[Json]) -> list[Cell]:
    """Cells in a fixed order, fold by fold, so that a study cut short has whole curves."""
    total = sum(prod(len(v.get(key, [None])) for key in AXES.values()) for v in variants)
    if total > MAX_CELLS:
        raise CorefError(f"the grid has {total:,} cells, and the limit is {MAX_CELLS:,}")
    cells = [cell for variant in variants for cell in _cells_of(variant)]
    return sorted(cells, key=lambda cell: cell.fold or 0)


def _check_config(variant: Json) -> None:
    config, place = variant["config"], f"variant {variant['name']!r}"
    needed = {"model": dict, "dataset_reader": dict, "trainer": dict}
    for key, kind in (needed | {"train_data_path": str, "validation_data_path": str}).items():
        if not isinstance(config.get(key), kind):
            what = "an object" if kind is dict else "a path"
            raise CorefError(f"the config of {place} needs {what} at `{key}`")
    if not (variant.get("test", {}).get("data_path") or config.get("test_data_path")):
        raise CorefError(f"{place} needs `test: {{data_path: ...}}` or a `test_data_path`")
    if "trainable_layers" in variant and not isinstance(config["model"].get("encoder"), dict):
        raise CorefError(f"{place} has `trainable_layers`, but its model has no `encoder`")
    optimizer = config["trainer"].get("optimizer")
    if any(variant.get("trainable_layers", [])) and not (
        isinstance(optimizer, dict) and optimizer.get("parameter_groups")
    ):
        raise CorefError(
            f"{place} has `trainable_layers`, so trainer.optimizer.parameter_groups must give "
            "the encoder a learning rate of its own"
        )


def _cells_of(variant: Json) -> Iterator[Cell]:
    _check_config(variant)
    config, place = variant["config"], f"variant {variant['name']!r}"
    sizes, folds, seeds, layers = (variant.get(key, [None]) for key in AXES.values())
    if "predictions" in variant:
        if len(folds) > 1:
            raise CorefError(f"the `predictions` of {place} fit one fold; give it its own `folds`")
        yield _cell(variant, None, folds[0], None, None)
        return
    if sizes == [0] and not _starts_from_whole_model(config):
        raise CorefError(f"{place} has no source model, so it has nothing to score at size 0")
    for fold, size in product(folds, sizes):
        if size != 0:
            for seed, depth in product(seeds, layers):
                yield _cell(variant, size, fold, seed, depth)
        elif _starts_from_whole_model(config):
            yield _cell(variant, 0, fold, None, None)


def _cell(
    variant: Json, size: int | None, fold: int | None, seed: int | None, layers: int | None
) -> Cell:
    config = deepcopy(variant["config"])
    model = config["model"]
    # The trainer never sees the test data.
    test_path = config.pop("test_data_path", None)
    config.pop("evaluate_on_test", None)
    is_c2f = str(model.get("type")).startswith("c2f_coref")  # it finds no singletons
    dev = {
        "reader": deepcopy(config.get("validation_dataset_reader") or config["dataset_reader"]),
        "data_path": config["validation_data_path"],
        "singletons": singleton_setting(
            model.get("scoring") or model.get("singletons", not is_c2f)
        ),
    }
    data = {"dev": dev, "test": _over(dev | {"data_path": test_path}, variant.get("test", {}))}
    if fold is not None:
        readers = [config.get(key) for key in _READERS] + [d["reader"] for d in data.values()]
        for reader in filter(None, readers):
            reader["fold"] = fold
    if "predictions" in variant:
        test = {"test": data["test"]}
        return Cell(variant["name"], None, fold, None, None, config, test, variant["predictions"])
    if "source_test" in variant and source_archive(config):
        data["source_test"] = _over({"singletons": "count"}, variant["source_test"])
    if size is not None:
        config["dataset_reader"]["num_documents"] = size
    if size and "min_steps" in variant:
        _stretch_epochs(config, size, variant["min_steps"])
    if seed is not None:
        config.update(random_seed=seed, numpy_seed=seed, pytorch_seed=seed)
    if layers is not None:
        model["encoder"]["trainable_layers"] = layers
    dev_study = {}
    if "dev_sizes" in variant and size != 0:
        dev_study = {
            "sizes": sorted(variant["dev_sizes"]),
            "samples": variant.get("dev_samples", 20),
            "patience": variant.get("dev_patience", config["trainer"].get("patience")),
        }
        saved = {
            split: {key: data[split][key] for key in ("reader", "data_path")}
            for split in ("dev", "test")
        }
        callbacks = config["trainer"].get("callbacks") or []
        config["trainer"]["callbacks"] = [*callbacks, {"type": "epoch_predictions", **saved}]
    return Cell(
        variant["name"],
        size,
        fold,
        seed,
        layers,
        config,
        data,
        gold_mentions=variant.get("gold_mentions", model.get("type") == "incremental_coref"),
        dev_study=dev_study,
        keep_weights=variant.get("keep_weights", False),
    )


def _stretch_epochs(config: Json, size: int, min_steps: int) -> None:
    """Go round a small set several times an epoch, which costs no extra validation."""
    loader = config.setdefault("data_loader", {})
    batches = ceil(min_steps / max(config["trainer"].get("num_epochs", 20), 1))
    if batches > size / loader.get("batch_size", 1):
        config.setdefault("validation_data_loader", dict(loader))
        loader["batches_per_epoch"] = batches


def _over(defaults: Json, given: Json) -> Json:
    data = deepcopy(defaults | {key: value for key, value in given.items() if value is not None})
    return data | {"singletons": singleton_setting(data["singletons"])}
