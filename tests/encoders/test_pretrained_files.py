import shutil

import pytest
import tiny
from huggingface_hub import constants
from safetensors.torch import load_file, save_file

from coref_plugin.encoders.encoder import TransformerEncoder
from coref_plugin.encoders.pretrained import Pretrained
from coref_plugin.errors import CorefError


def without_a_tensor(folder):
    tensors = load_file(folder / "model.safetensors")
    del tensors[next(name for name in tensors if "layer.1." in name)]
    save_file(tensors, folder / "model.safetensors", {"format": "pt"})


def cut(name):
    return lambda folder: (folder / name).write_bytes((folder / name).read_bytes()[:300])


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (without_a_tensor, "is damaged: its weights lack encoder.layer.1"),
        (lambda folder: (folder / "tokenizer.json").unlink(), "tokenizer"),
        (lambda folder: (folder / "model.safetensors").unlink(), "cannot load"),
        (cut("tokenizer.json"), "cannot load"),
        (cut("model.safetensors"), "cannot load"),
        (cut("config.json"), "cannot load"),
    ],
)
def test_a_damaged_folder_is_refused_by_name(tmp_path, damage, cause):
    folder = shutil.copytree(tiny.ENCODER, tmp_path / "encoder")
    damage(folder)
    with pytest.raises(CorefError, match=cause) as error:
        TransformerEncoder(str(folder))
    assert str(folder) in str(error.value)


class Recorder:
    @staticmethod
    def from_pretrained(origin, **options):
        return origin, options.get("revision"), options.get("local_files_only")


def test_the_hub_is_asked_for_the_pinned_revision_and_only_if_the_cache_lacks_it(
    tmp_path, monkeypatch
):
    name, commit = "FacebookAI/roberta-base", "e2da8e2f811d1448a5b465c236feacd80ffbac7b"
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path))
    snapshot = tmp_path / "models--FacebookAI--roberta-base/snapshots" / commit
    shutil.copytree(tiny.ENCODER, snapshot)
    assert Pretrained(name)._load(Recorder) == (str(snapshot), None, True)
    assert Pretrained(name, "abc")._load(Recorder) == (name, "abc", None)
    (snapshot / "model.safetensors").unlink()  # a download that was stopped
    assert Pretrained(name)._load(Recorder) == (name, commit, None)
