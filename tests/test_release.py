"""The two promises of release 0.1.0: its programs keep working, and what it stored still opens."""

import argparse
import inspect
import json
import pkgutil
import shutil
from pathlib import Path

import pytest
from allennlp.commands.train import train_model_from_file
from allennlp.common import Params, Registrable
from allennlp.common.util import import_module_and_submodules
from allennlp.data import DatasetReader, Vocabulary
from allennlp.models import Model

import coref_plugin
from coref_plugin import formats
from coref_plugin.cli.main import build_parser, main

ROOT = Path(__file__).parents[1]
RELEASE = ROOT / "fixtures/release"
SURFACE = json.loads((RELEASE / "surface.json").read_text())
# Wrong results of the release, put right since. Here Bo's "you" is Ana, the other of two speakers.
CORRECTED = {("literature", "turns"): {"clusters": [[[0, 0], [2, 2], [6, 6]], [[2, 3], [8, 8]]]}}


@pytest.fixture(scope="module", autouse=True)
def _registered():
    import_module_and_submodules("coref_plugin")


def lines(path):
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


def check_predictions(name, model, **options):
    resolver = coref_plugin.load(model, runtime="torch", **options)
    results = resolver.pipe(lines(RELEASE / "input.jsonl"), singletons=True)
    for result, then in zip(results, lines(RELEASE / f"predicted/{name}.jsonl"), strict=True):
        now = result.to_json()
        assert {key: now[key] for key in then} == then | CORRECTED.get((name, then["id"]), {})


def test_a_full_archive_predicts_the_same():
    check_predictions("full", RELEASE / "full.tar.gz")


def test_a_slim_archive_predicts_the_same():
    check_predictions("slim", RELEASE / "slim.tar.gz", encoder_folder=ROOT / "fixtures/encoder")


@pytest.mark.bundled
@pytest.mark.parametrize("name", ["general", "literature"])
def test_a_bundled_model_predicts_the_same(name):
    check_predictions(name, name)


def test_jsonl_opens_whole(tmp_path):
    formats.write(formats.read(RELEASE / "predicted/general.jsonl"), tmp_path / "copy.jsonl")
    assert lines(tmp_path / "copy.jsonl") == lines(RELEASE / "predicted/general.jsonl")


def test_study_results_give_the_same_tables(tmp_path):
    assert main(["study", str(RELEASE / "study/results.json"), "-o", str(tmp_path)]) == 0
    for stored in (RELEASE / "study").iterdir():
        assert (tmp_path / stored.name).read_text() == stored.read_text()


def test_the_config_of_an_adaptation_trains(tmp_path):
    """Only its folder has changed since it was written."""
    shutil.copytree(RELEASE, tmp_path, dirs_exist_ok=True)
    config = tmp_path / "adapted/config.jsonnet"
    config.write_text(config.read_text().replace("/tmp/example", str(tmp_path)))
    train_model_from_file(config, tmp_path / "run")
    assert coref_plugin.load(tmp_path / "run/model.tar.gz")("Mira sold her bike.").clusters


@pytest.mark.parametrize("name", SURFACE["parameters"])
def test_an_import_path_takes_the_same_arguments(name):
    found, then = pkgutil.resolve_name(name), SURFACE["parameters"][name]
    if then:
        now = inspect.signature(found).parameters
        assert set(then) <= set(now)
        by_place = [p.name for p in now.values() if p.kind is p.POSITIONAL_OR_KEYWORD]
        by_place = [name for name in by_place if name != "self"][: len(then)]
        kept = [name for name in then if now[name].kind is not now[name].KEYWORD_ONLY]
        assert by_place[: len(kept)] == kept


def test_registered_names_and_formats():
    now = {(base.__name__, name) for base, names in Registrable._registry.items() for name in names}
    assert {(base, name) for base, names in SURFACE["registered"].items() for name in names} <= now
    assert set(SURFACE["readable"]) <= set(formats.READABLE)
    assert set(SURFACE["writable"]) <= set(formats.WRITABLE)


@pytest.mark.parametrize("command", SURFACE["flags"])
def test_flags_and_their_choices(command):
    commands = next(a for a in build_parser()._actions if isinstance(a, argparse._SubParsersAction))
    options = commands.choices[command]._option_string_actions
    for flag, choices in SURFACE["flags"][command].items():
        assert set(choices) <= set(options[flag].choices or choices), flag


def test_config_keys_and_presets(monkeypatch):
    monkeypatch.chdir(ROOT)
    config = Params.from_file(RELEASE / "every_key.jsonnet").as_dict(quiet=True)
    assert DatasetReader.from_params(Params(config["reader"])).num_documents == 1
    for model in config["models"]:
        expected = Model.by_name(model["type"])
        assert isinstance(Model.from_params(Params(model), vocab=Vocabulary()), expected)
    assert {"gum", "litbank", "ontonotes", "semeval_nl"} <= set(config["corpora"])
    assert config["runs"] == ["incremental_coref"] * 2
