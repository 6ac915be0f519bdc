import io
import json
import os
import shutil
import tarfile

import pytest
import torch
import toy
from allennlp.commands.evaluate import evaluate_from_archive
from allennlp.models import load_archive

from coref_plugin.archive import unpacking
from coref_plugin.errors import CorefError
from coref_plugin.training import archives

both_loaders = pytest.mark.parametrize("load", [archives.load, load_archive])


def test_evaluate_gives_the_runs_best_validation_scores(toy_source):
    scores, run = evaluate_from_archive(toy_source, "3"), toy.metrics(toy_source.parent)
    assert scores["loss"] == pytest.approx(run["best_validation_loss"])
    assert scores["coref_f1"] == run["best_validation_coref_f1"]


def test_a_runs_folder_loads_like_its_archive(toy_source):
    from_folder = archives.load(toy_source.parent).model
    assert toy.differing(from_folder, archives.load(toy_source).model) == set()


def test_another_weights_file_replaces_the_trained_tensors(toy_source):
    first_epoch = toy_source.parent / "model_state_e1_b0.th"
    model = load_archive(toy_source, weights_file=str(first_epoch)).model
    assert torch.equal(model.head.bias, torch.load(first_epoch)["head.bias"])


@pytest.mark.filterwarnings("ignore:`torch.cuda.amp.autocast")
def test_the_stock_trainer_gives_an_archive_too(tmp_path, toy_encoder):
    model = toy.train(tmp_path, toy_encoder, {"trainer.type": "gradient_descent"})
    assert toy.differing(archives.load(tmp_path / "model.tar.gz").model, model) == set()


@both_loaders
def test_a_later_format_is_refused(tmp_path, toy_source, load):
    later = toy.edited(toy_source, tmp_path / "a.tar.gz", "coref.json", {"format_version": 2})
    with pytest.raises(CorefError, match="a.tar.gz: its format version is 2.*upgrade"):
        load(later)


@both_loaders
@pytest.mark.parametrize("name", ["../escaped", "{folder}/escaped", "link"])
def test_no_member_lands_outside(tmp_path, toy_source, load, name, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    info = tarfile.TarInfo(name.format(folder=tmp_path))
    if name == "link":
        info.type, info.linkname = tarfile.SYMTYPE, str(tmp_path)
    with pytest.raises(CorefError, match="its member"):
        load(toy.repack(toy_source, tmp_path / "a.tar.gz", added=[info]))
    assert os.listdir(tmp_path) == ["a.tar.gz"]


@both_loaders
def test_weights_cannot_run_code(tmp_path, toy_source, load):
    class MakesAFolder:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "ran"),)

    torch.save({"head.bias": MakesAFolder()}, weights := io.BytesIO())
    with pytest.raises(CorefError, match="weights.th is damaged, or holds something other"):
        load(toy.repack(toy_source, tmp_path / "a.tar.gz", {"weights.th": weights.getvalue()}))
    assert not (tmp_path / "ran").exists()


@both_loaders
def test_the_config_is_never_run_as_jsonnet(tmp_path, toy_source, load):
    (tmp_path / "local").write_text("private")
    config = f'{{"note": importstr "{tmp_path}/local"}}'.encode()
    with pytest.raises(CorefError, match="not plain JSON"):
        load(toy.repack(toy_source, tmp_path / "a.tar.gz", {"config.json": config}))


@both_loaders
@pytest.mark.parametrize(
    "name, change, message",
    [
        ("config.json", {"dataset_reader.type": "io.StringIO"}, "no registered DatasetReader"),
        ("config.json", {"dataset_reader.type": "sequence_tagging"}, "AllenNLP's reader"),
        ("config.json", {"data_loader.type": "io.StringIO"}, "a class or a file in data_loader"),
        ("config.json", {"model.type": "from_archive"}, "not one of coref_plugin's"),
        ("config.json", {"model.encoder": {"_pretrained": {}}}, "_pretrained"),
        ("encoder/config.json", {"auto_map": {"AutoModel": "code.Model"}}, "auto_map"),
        ("encoder/tokenizer_config.json", {"vocab_file": "local.txt"}, "vocab_file"),
    ],
)
def test_settings_cannot_name_code_or_files(tmp_path, toy_source, load, name, change, message):
    with pytest.raises(CorefError, match=message):
        load(toy.edited(toy_source, tmp_path / "a.tar.gz", name, change))


def test_an_encoder_that_names_its_publishers_files_gives_a_loadable_archive(tmp_path):
    encoder = toy.make_encoder(tmp_path / "encoder")
    settings = tmp_path / "encoder/config.json"
    settings.write_text(json.dumps(json.loads(settings.read_text()) | {"data_file": "theirs.txt"}))
    model = toy.train(tmp_path / "run", encoder)
    assert toy.differing(archives.load(tmp_path / "run/model.tar.gz").model, model) == set()


def test_an_encoder_folder_in_the_config_is_not_read(tmp_path, toy_source):
    other = toy.make_encoder(tmp_path / "other", words=toy.WORDS[::-1])
    change = {"model.encoder.files": other, "model.encoder.model_name": other}
    model = archives.load(
        toy.edited(toy_source, tmp_path / "a.tar.gz", "config.json", change)
    ).model
    assert model.encoder.tokenizer.convert_tokens_to_ids(toy.WORDS[0]) == 5


@pytest.mark.parametrize("kept", [0, 0.5])
def test_a_cut_archive_is_called_damaged(tmp_path, toy_source, kept):
    content = toy_source.read_bytes()
    (tmp_path / "a.tar.gz").write_bytes(content[: int(len(content) * kept)])
    with pytest.raises(CorefError, match="a.tar.gz: it is not a .tar.gz archive, or it is damaged"):
        archives.load(tmp_path / "a.tar.gz")


@both_loaders
@pytest.mark.parametrize("share", [0.001, 0.01, 0.3, 0.9, 0.99999])
def test_one_flipped_byte_is_found(tmp_path, toy_source, load, share):
    content = bytearray(toy_source.read_bytes())
    content[max(int(len(content) * share), 60)] ^= 1  # gzip's own header holds nothing of ours
    (tmp_path / "a.tar.gz").write_bytes(content)
    with pytest.raises(CorefError, match="damaged"):
        load(tmp_path / "a.tar.gz")


def test_a_flipped_byte_in_a_runs_weights_is_found(tmp_path, toy_source):
    best = shutil.copytree(toy_source.parent, tmp_path / "run") / "best.th"
    bias = torch.load(best)["head.bias"].numpy().tobytes()
    best.write_bytes(best.read_bytes().replace(bias, bytes([bias[0] ^ 1]) + bias[1:]))
    with pytest.raises(CorefError, match="best.th is damaged"):
        archives.load(tmp_path / "run")


def test_an_archive_may_not_grow_without_limit(tmp_path, toy_source, monkeypatch):
    monkeypatch.setattr(unpacking, "ANY_GROWTH_UP_TO", 0)
    large = toy.repack(toy_source, tmp_path / "a.tar.gz", {"zeros": bytes(10**7)})
    with pytest.raises(CorefError, match="unpacks to over its limit"):
        archives.load(large)
