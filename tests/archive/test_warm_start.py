import shutil

import pytest
import toy

from coref_plugin.errors import CorefError
from coref_plugin.training import archives

HEAD = {"head.weight", "head.bias"}


@pytest.mark.parametrize("nothing", [{"trainer.num_epochs": 0}, {"train_data_path": "0"}])
def test_with_nothing_to_learn_the_child_equals_its_source(
    tmp_path, toy_encoder, toy_source, nothing
):
    schedule = {"trainer.learning_rate_scheduler": {"type": "slanted_triangular"}}
    toy.train(tmp_path, toy_encoder, {"model.source_archive": toy_source, **schedule, **nothing})
    child, source = archives.load(tmp_path / "model.tar.gz"), archives.load(toy_source)
    assert toy.differing(child.model, source.model) == set()
    loss = toy.metrics(toy_source.parent)["best_validation_loss"]
    assert toy.metrics(tmp_path)["best_validation_loss"] == pytest.approx(loss)


def test_the_encoder_alone_allows_another_head_and_fewer_layers(tmp_path, toy_encoder, toy_source):
    changes = {"model.source_archive": toy_source, "model.source_parts": "encoder"}
    same_shape = toy.train(tmp_path / "a", toy_encoder, changes | {"trainer.num_epochs": 0})
    source = archives.load(toy_source).model
    assert toy.differing(same_shape, source) == HEAD
    smaller = {"model.width": 2, "model.encoder.layers": [2]}
    assert toy.differing(toy.train(tmp_path / "b", toy_encoder, changes | smaller), source) == HEAD


@pytest.mark.parametrize("slim", [False, True])
def test_the_head_alone_goes_on_another_encoder(tmp_path, toy_source, slim):
    other = toy.make_encoder(tmp_path / "other", seed=1)
    fresh = {"trainer.num_epochs": 0, "model.encoder.layers": [2], "model.slim": slim}
    published = toy.train(tmp_path / "a", other, fresh)
    changes = {"model.source_archive": toy_source, "model.source_parts": "head"}
    toy.train(tmp_path / "b", other, fresh | changes)
    child = archives.load(tmp_path / "b/model.tar.gz", encoder_folder=other if slim else None).model
    assert toy.differing(child, published) == HEAD
    assert toy.differing(child, archives.load(toy_source).model).isdisjoint(HEAD)


@pytest.mark.parametrize(
    "change, message",
    [
        ({"model.width": 2}, r"head.weight has shape \[4, 8\] in the archive but \[2, 8\]"),
        ({"model.encoder.layers": [2]}, r"layer\.2\.\S+ is in the archive but not"),
        ({"model.encoder.model_name": "other/encoder"}, "model.encoder.model_name is 'other/"),
        ({"model.source_parts": "top"}, "model.source_parts is 'top'"),
        ({"model.source_parts": "head", "model.width": 2}, r"head.weight has shape \[4, 8\]"),
    ],
)
def test_a_mismatch_names_the_parameter(tmp_path, toy_encoder, toy_source, change, message):
    with pytest.raises(CorefError, match=message):
        toy.train(tmp_path, toy_encoder, {"model.source_archive": toy_source, **change})


@pytest.mark.parametrize("source", ["nowhere.tar.gz", ""])
def test_a_missing_source_is_named_before_the_encoder_is_fetched(tmp_path, source):
    with pytest.raises(CorefError, match=f"the archive '{source}' does not exist"):
        toy.train(tmp_path, "no/such-encoder", {"model.source_archive": source})


def test_a_child_stands_alone_and_is_a_source_in_turn(tmp_path):
    encoder = toy.make_encoder(tmp_path / "encoder")
    toy.train(tmp_path / "parent", encoder)
    shutil.rmtree(encoder)
    changes = {"model.source_archive": tmp_path / "parent", "model.encoder.trainable_layers": 2}
    child = toy.train(tmp_path / "child", encoder, changes)
    archive = shutil.move(tmp_path / "child/model.tar.gz", tmp_path)
    shutil.rmtree(tmp_path / "parent")
    shutil.rmtree(tmp_path / "child")

    assert toy.differing(archives.load(archive).model, child) == set()
    unnamed = {"model.source_archive": archive, "model.encoder": {}}
    toy.train(tmp_path / "grandchild", encoder, unnamed)
    assert toy.differing(archives.load(tmp_path / "grandchild/model.tar.gz").model, child) == HEAD
