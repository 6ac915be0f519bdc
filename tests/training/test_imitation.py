import pytest
import tiny
import torch
from allennlp.commands.train import train_model
from allennlp.common import Params

from coref_plugin.errors import CorefError
from coref_plugin.training import archives, imitation  # noqa: F401 (registers the callback)

TRAIN = str(tiny.ROOT / "fixtures/tiny/train.jsonl")


def train(folder, teacher, weight, changes=(), **options):
    callback = {"type": "coref_imitation", "teacher": str(teacher), "weight": weight}
    settings = {
        "train_data_path": TRAIN,
        "validation_data_path": TRAIN,
        "model.source_archive": str(teacher),
        "model.source_parts": "encoder",
        "trainer.num_epochs": 4,
        "trainer.callbacks": [callback],
        **dict(changes),
    }
    train_model(
        Params.from_file(tiny.ROOT / "fixtures/experiment.jsonnet", settings), folder, **options
    )
    return archives.load(folder / "model.tar.gz").model


@torch.no_grad()
def vectors(model):
    segments = [s for each in tiny.documents() for s in model.encoder.segmenter(each.sentences)]
    rows = torch.cat(model.vectors(segments, cached=False)).double()
    return rows - rows.mean(0)


def test_a_student_comes_to_explain_its_teacher_and_gains_no_parameters(tmp_path, fixture_archive):
    teacher = archives.load(fixture_archive).model
    wanted, unexplained = vectors(teacher), {}
    for weight in 0, 100:
        student = train(tmp_path / str(weight), fixture_archive, weight)
        own = vectors(student)
        unexplained[weight] = (own @ own.pinverse() @ wanted - wanted).square().sum()
        assert student.state_dict().keys() == teacher.state_dict().keys()
    assert unexplained[100] < 0.9 * unexplained[0]


def test_a_recovered_run_ends_as_an_unbroken_one(tmp_path, fixture_archive):
    changes = {"trainer.num_epochs": 2}
    train(tmp_path, fixture_archive, 10, changes)
    unbroken = (last := tmp_path / "model_state_e2_b0.th").rename(tmp_path / "unbroken")
    (tmp_path / "training_state_e2_b0.th").unlink()
    train(tmp_path, fixture_archive, 10, changes, recover=True)
    torch.testing.assert_close(torch.load(last), torch.load(unbroken), rtol=0, atol=0)


def test_vectors_of_subwords_are_refused(tmp_path, fixture_archive):
    with pytest.raises(CorefError, match="pool_words"):
        train(tmp_path, fixture_archive, 1, {"model.encoder.pool_words": False})
