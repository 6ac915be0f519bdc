import json
import logging
import sys

import pytest
import tiny
from allennlp import commands
from allennlp.commands.train import train_model_from_file

from coref_plugin import CorefError
from coref_plugin._util.jsonnet import evaluate
from coref_plugin.cli.main import main
from coref_plugin.training.slim import slim

TRAIN = str(tiny.ROOT / "fixtures/tiny/train.jsonl")


@pytest.fixture
def config(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert main(["init", TRAIN, "-o", "it's/a.jsonnet"]) == 0
    return tmp_path / "it's/a.jsonnet"


def set_in(config, settings):
    config.write_text(config.read_text().replace("  preset {", "  preset { " + settings))


def test_the_config_trains_and_shows_a_line_an_epoch(config, monkeypatch, capsys):
    set_in(config, f"encoder_name:: '{tiny.ENCODER}', width:: 32,")
    arguments = ["train", str(config), "-s", "run", "--include-package", "coref_plugin"]
    overrides = json.dumps({"trainer.num_epochs": 2})
    monkeypatch.setattr(sys, "argv", ["allennlp", *arguments, "-o", overrides])
    commands.main()
    shown = capsys.readouterr()
    assert "epoch 2: loss" in shown.err and "dev CoNLL F1" in shown.err
    assert "Beginning training" not in shown.out
    assert "Beginning training" in (config.parent.parent / "run/out.log").read_text()
    logging.getLogger().handlers.clear()
    assert main(["predict", TRAIN, "--model", "run/model.tar.gz", "-o", "out.jsonl"]) == 0


def config_from(source, folder, *options):
    config = folder / "a.jsonnet"
    assert main(["init", TRAIN, "-o", str(config), "--source", str(source), *options]) == 0
    return config


@pytest.mark.parametrize("preset", ["fast", "tuned", "paper"])
def test_any_preset_trains_from_any_source(preset, conventions_archive, tmp_path):
    config = config_from(conventions_archive, tmp_path, "--preset", preset)
    train_model_from_file(config, tmp_path / "run", {"trainer.num_epochs": 1})
    assert (tmp_path / "run/model.tar.gz").is_file()
    logging.getLogger().handlers.clear()
    encoder = evaluate(config)["model"]["encoder"]
    assert encoder["lora"] == {"layers": 1, "rank": 2}
    assert encoder["trainable_layers"] == {"fast": 0, "tuned": 6, "paper": -1}[preset]


def test_tuned_gives_adapters_to_a_source_that_has_none(fixture_archive, tmp_path):
    config = config_from(fixture_archive, tmp_path, "--preset", "tuned")
    set_in(config, "rank:: 4,")
    assert evaluate(config)["model"]["encoder"]["lora"] == {"layers": 6, "rank": 4}


def test_the_users_files_decide_on_singletons(conventions_archive, tmp_path):
    model = evaluate(config_from(conventions_archive, tmp_path))["model"]
    assert model["conventions"][model["default_conventions"]] == {}
    assert "singletons" not in model


def test_a_slim_source_takes_its_encoder_from_a_folder(fixture_archive, tmp_path):
    slim(fixture_archive, tmp_path / "slim.tar.gz", encoder="no/such-encoder")
    config = config_from(tmp_path / "slim.tar.gz", tmp_path, "--encoder-folder", str(tiny.ENCODER))
    train_model_from_file(config, tmp_path / "run", {"trainer.num_epochs": 1})
    logging.getLogger().handlers.clear()
    assert (tmp_path / "run/model.tar.gz").is_file()
    assert evaluate(config)["model"]["encoder"]["model_name"] == str(tiny.ENCODER)


def test_a_missing_source_is_named_before_anything_is_written(tmp_path, capsys):
    assert main(["init", TRAIN, "-o", str(tmp_path / "a.jsonnet"), "--source", "nowhere"]) == 1
    assert "'nowhere' does not exist" in capsys.readouterr().err
    assert not list(tmp_path.iterdir())


def test_it_replaces_nothing(config, capsys):
    assert main(["init", TRAIN, "-o", str(config)]) == 1
    assert "exists already" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("wrong", "nearest"),
    [("epoch", "epochs"), ("num_epochs", "epochs"), ("lr", "learning_rate"), ("widht", "width")],
)
def test_a_misspelt_setting_names_the_nearest(config, wrong, nearest):
    set_in(config, f"{wrong}:: 3,")
    with pytest.raises(CorefError, match=f'no setting "{wrong}"; the nearest is "{nearest}"'):
        evaluate(config)


def test_a_field_of_the_configs_own_is_still_allowed(config, capfd):
    set_in(config, "my_corpus_size:: 16, width:: 2 * self.my_corpus_size,")
    assert evaluate(config)["model"]["context"]["hidden_size"] == 32
    assert 'no setting "my_corpus_size"' in capfd.readouterr().err
