"""The least model and reader that exercise archives and the trainer, on the real encoder."""

import io
import json
import os
import signal
import subprocess
import sys
import tarfile
from pathlib import Path

import torch
from allennlp.commands.train import train_model
from allennlp.common import Params
from allennlp.common.params import with_overrides
from allennlp.data import DatasetReader, Instance, Vocabulary
from allennlp.data.fields import MetadataField
from allennlp.models import Model

import coref_plugin.training.trainer  # noqa: F401 (registers the trainer)
from coref_plugin.archive.model import ArchivedModel
from coref_plugin.document import Document
from coref_plugin.encoders.encoder import TransformerEncoder
from coref_plugin.models.metric import CorefScores

WORDS = "a ann saw her dog and it ran".split()


@DatasetReader.register("toy")
class ToyReader(DatasetReader):
    """Its data path is the number of documents. Document n has a cluster of n + 2 mentions."""

    def _read(self, file_path):
        for n in range(int(file_path)):
            cluster = [(word, word) for word in range(n + 2)]
            document = Document(str(n), [WORDS[n:] + WORDS[:n]], [cluster])
            yield Instance({"documents": MetadataField(document)})


@Model.register("toy")
class Toy(ArchivedModel):
    """Always predicts the first two mentions. It dies at the training step TOY_KILL_AT."""

    def __init__(self, vocab: Vocabulary, encoder: TransformerEncoder, width: int = 4, **kwargs):
        super().__init__(vocab, **kwargs)
        self.encoder = encoder
        self.head = torch.nn.Linear(encoder.get_output_dim(), width)
        self.dropout = torch.nn.Dropout(0.2)
        self.metric = CorefScores()
        self.steps = 0

    def forward(self, documents):
        (document,) = documents
        self.steps += self.training
        if self.training and str(self.steps) == os.environ.get("TOY_KILL_AT"):
            os.kill(os.getpid(), signal.SIGKILL)
        if not self.training:
            self.metric(document, Document(document.id, document.sentences, [[(0, 0), (1, 1)]]))
        (vectors,) = self.encoder(list(self.encoder.segmenter(document.sentences)))
        scores = self.head(self.dropout(vectors))
        self.dtype_seen = scores.dtype
        return {"loss": (scores.float() - 1).square().mean()}

    def get_metrics(self, reset=False):
        return {} if self.training else self.metric.get_metric(reset)


def make_encoder(folder, seed=0, words=WORDS):
    from transformers import BertConfig, BertModel, BertTokenizer

    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *words, "b"]
    BertTokenizer(vocab={piece: i for i, piece in enumerate(pieces)}).save_pretrained(folder)
    torch.manual_seed(seed)
    sizes = {"hidden_size": 8, "intermediate_size": 8, "num_attention_heads": 1}
    config = BertConfig(vocab_size=len(pieces), num_hidden_layers=3, **sizes)
    BertModel(config).save_pretrained(folder)
    return str(folder)


def config(encoder, changes=None):
    """`changes` are written as for `--overrides`."""
    whole = {
        "dataset_reader": {"type": "toy"},
        "train_data_path": "3",
        "validation_data_path": "3",
        "data_loader": {"batch_size": 1, "shuffle": True},
        "model": {"type": "toy", "encoder": {"model_name": encoder}},
        "trainer": {
            "type": "coref",
            "cuda_device": -1,
            "num_epochs": 2,
            "optimizer": {"type": "adamw", "lr": 0.01},
        },
    }
    return with_overrides(
        whole, {k: str(v) if isinstance(v, Path) else v for k, v in (changes or {}).items()}
    )


def train(run, encoder, changes=None, **options):
    return train_model(Params(config(encoder, changes)), run, **options)


def command(folder, config, **environment):
    """Runs the real `allennlp train` in `folder`, into its subfolder `run`."""
    (folder / "toy.json").write_text(json.dumps(config))
    arguments = ["train", "toy.json", "-s", "run", "--include-package", "toy"]
    arguments += ["--include-package", "coref_plugin"]
    return subprocess.run(
        [Path(sys.executable).with_name("allennlp"), *arguments],
        cwd=folder,
        env={**os.environ, "PYTHONPATH": str(Path(__file__).parent), **environment},
        capture_output=True,
        text=True,
        timeout=600,
    )


def metrics(run):
    return json.loads((run / "metrics.json").read_text())


def differing(one, other):
    """The names of the tensors in which two models differ."""
    one, other = one.state_dict(), other.state_dict()
    return {name for name in one.keys() & other.keys() if not torch.equal(one[name], other[name])}


def member(archive, name):
    with tarfile.open(archive) as tar:
        return tar.extractfile(name).read()


def repack(archive, path, replaced=None, added=()):
    """A copy of `archive` with the members of `replaced` (name: bytes, or None to drop)."""
    replaced = replaced or {}
    with tarfile.open(archive) as old, tarfile.open(path, "w:gz") as new:
        for info in old:
            if info.name not in replaced:
                new.addfile(info, old.extractfile(info))
        for name, content in replaced.items():
            if content is not None:
                info = tarfile.TarInfo(name)
                info.size = len(content)
                new.addfile(info, io.BytesIO(content))
        for info in added:
            new.addfile(info)
    return path


def edited(archive, path, name, changes):
    """A copy of `archive` with `changes` to the JSON file `name`."""
    content = with_overrides(json.loads(member(archive, name)), changes)
    return repack(archive, path, {name: json.dumps(content).encode()})
