import io
import json
import shutil

import pytest
import torch
import toy
from allennlp.models import load_archive

from coref_plugin.archive import unpacking
from coref_plugin.archive.slim import slim
from coref_plugin.errors import CorefError, OverwriteError
from coref_plugin.training import archives


@pytest.fixture(scope="module")
def slimmed(tmp_path_factory, toy_source):
    slim(toy_source, path := tmp_path_factory.mktemp("bundled") / "general.tar.gz")
    return path


def weights(archive):
    return torch.load(io.BytesIO(toy.member(archive, "weights.th")))


def test_it_holds_the_trained_tensors_alone_and_loads_as_the_same_model(
    toy_encoder, toy_source, slimmed
):
    whole = archives.load(toy_source).model
    assert weights(slimmed).keys() == {n for n, p in whole.named_parameters() if p.requires_grad}
    named = {"model.encoder.model_name": str(toy_encoder)}
    assert toy.differing(load_archive(slimmed, overrides=named).model, whole) == set()
    assert "train_data_path" not in json.loads(toy.member(slimmed, "config.json"))


def test_only_the_user_may_choose_a_local_encoder(tmp_path, toy_encoder, slimmed):
    with pytest.raises(CorefError, match="asks for the local folder"):
        load_archive(slimmed)
    with pytest.raises(CorefError, match="asks for the local folder"):
        toy.train(
            tmp_path,
            toy_encoder,
            {"model.source_archive": str(slimmed), "model.encoder.model_name": None},
        )


def test_the_command_halves_and_renames(tmp_path, toy_encoder, toy_source):
    from coref_plugin.cli.main import main

    path = tmp_path / "half.tar.gz"
    assert main(["slim", str(toy_source), "-o", str(path), "--half", "--encoder", "a/b"]) == 0
    assert {tensor.dtype for tensor in weights(path).values()} == {torch.float16}
    with pytest.raises(CorefError, match="'a/b'.*name a folder"):
        archives.load(path)
    model = archives.load(path, encoder_folder=toy_encoder).model
    assert torch.allclose(model.head.weight, weights(toy_source)["head.weight"], atol=1e-3)


def test_two_stages_are_averaged(tmp_path, toy_encoder, toy_source):
    from coref_plugin.cli.main import main

    later, mean = tmp_path / "run/model.tar.gz", tmp_path / "mean.tar.gz"
    settings = {"model.source_archive": str(toy_source), "model.encoder.trainable_layers": 1}
    toy.train(later.parent, toy_encoder, settings)
    assert main(["slim", str(later), "-o", str(mean), "--average-with", str(toy_source)]) == 0
    first, second = weights(toy_source), weights(later)
    assert not torch.equal(first["head.weight"], second["head.weight"])
    for name, tensor in weights(mean).items():
        torch.testing.assert_close(tensor, (first[name] + second[name]) / 2)
    with pytest.raises(OverwriteError):
        slim(later, mean, average_with=mean)


def test_another_network_is_not_averaged_in(tmp_path, toy_encoder, toy_source):
    toy.train(tmp_path / "run", toy_encoder, {})
    with pytest.raises(CorefError, match="cannot be averaged in: it has another network"):
        slim(tmp_path / "run", tmp_path / "mean.tar.gz", average_with=toy_source)


@pytest.mark.parametrize(
    "other, message", [({"seed": 1}, "embeddings"), ({"words": toy.WORDS[::-1]}, "tokenizer")]
)
def test_another_encoder_fails_the_fingerprint(tmp_path, slimmed, other, message):
    with pytest.raises(CorefError, match=f"is not the encoder.*fingerprint of .*{message}"):
        archives.load(slimmed, encoder_folder=toy.make_encoder(tmp_path, **other))


@pytest.mark.parametrize("slim_child", [False, True])
def test_a_bundled_source_keeps_its_tuned_layer_in_a_child_that_freezes_it(
    tmp_path, toy_encoder, toy_source, slimmed, slim_child, monkeypatch
):
    monkeypatch.setattr(unpacking, "BUNDLED", slimmed.parent)
    moved = str(shutil.copytree(toy_encoder, tmp_path / "moved"))
    toy.train(
        tmp_path / "run", moved, {"model.source_archive": "general", "model.slim": slim_child}
    )
    if not slim_child:
        shutil.rmtree(moved)
    folder = moved if slim_child else None
    child = archives.load(tmp_path / "run/model.tar.gz", encoder_folder=folder).model
    assert toy.differing(child, archives.load(toy_source).model) == {"head.weight", "head.bias"}


def test_a_slim_run_never_writes_a_frozen_tensor(tmp_path, toy_encoder):
    model = toy.train(tmp_path, toy_encoder, {"model.slim": True})
    files = [*tmp_path.glob("model_state*.th"), tmp_path / "best.th", tmp_path / "frozen.th"]
    written = {name for file in files for name in torch.load(file)}
    assert written == weights(tmp_path / "model.tar.gz").keys() == {"head.weight", "head.bias"}
    loaded = archives.load(tmp_path / "model.tar.gz", encoder_folder=toy_encoder).model
    assert toy.differing(loaded, model) == set()
