import sys
import traceback

import pytest
import torch
from allennlp import commands
from allennlp.common import Params, Registrable
from allennlp.data import Vocabulary
from allennlp.data.token_indexers import PretrainedTransformerIndexer
from allennlp.data.tokenizers import PretrainedTransformerTokenizer
from allennlp.models import load_archive
from torch.multiprocessing import ProcessRaisedException

import coref_plugin
from coref_plugin.errors import CorefError


def test_the_stock_tokenizer_and_indexer_add_special_tokens(toy_encoder):
    tokens = PretrainedTransformerTokenizer(toy_encoder).tokenize("ann saw her")
    assert [token.text for token in tokens] == ["[CLS]", "ann", "saw", "her", "[SEP]"]
    indexer = PretrainedTransformerIndexer(toy_encoder, max_length=4)
    assert indexer.tokens_to_indices(tokens, Vocabulary())["token_ids"] == [2, 6, 7, 3, 2, 8, 3]


def test_our_preco_survives_a_later_import_of_allennlp_models():
    class Reader(Registrable):
        pass

    ours = Reader.register("preco")(type("Ours", (Reader,), {}))
    Reader.register("preco")(type("Theirs", (Reader,), {"__module__": "allennlp_models.coref"}))
    assert Reader.by_name("preco") is ours


def test_class_paths_still_work_outside_archives():
    assert Vocabulary.by_name("allennlp.data.Vocabulary") is Vocabulary


def test_an_unset_variable_in_a_config_is_a_plain_error(tmp_path, monkeypatch):
    (tmp_path / "a.jsonnet").write_text('{train_data_path: std.extVar("UNSET_ROOT")}')
    arguments = ["train", str(tmp_path / "a.jsonnet"), "-s", str(tmp_path / "run")]
    arguments += ["--include-package", "coref_plugin"]
    monkeypatch.setattr(sys, "argv", ["allennlp", *arguments])
    with pytest.raises(SystemExit, match="allennlp: error: .*UNSET_ROOT"):
        commands.main()


def test_other_plugins_keep_their_tracebacks(tmp_path, monkeypatch):
    monkeypatch.setattr(
        sys, "argv", ["allennlp", "train", "gone.json", "-s", str(tmp_path / "run")]
    )
    with pytest.raises(FileNotFoundError):
        commands.main()


def test_a_workers_error_is_plain_too(monkeypatch):
    def fail(prog):
        lines = traceback.format_exception(CorefError("no archive"))
        raise ProcessRaisedException("-- Process 0 terminated:\n" + "".join(lines), 0, 0)

    monkeypatch.setattr(commands, "parse_args", fail)
    with pytest.raises(SystemExit, match="^allennlp: error: no archive$"):
        commands.main()


@pytest.mark.filterwarnings("ignore:`torch.cuda.amp.autocast")
def test_other_models_still_train_archive_and_load(tmp_path):
    """Even with a class path as a type, which our own archives may not have."""
    (tmp_path / "tags.tsv").write_text("the###D dog###N\n")
    tokens = {"token_embedders": {"tokens": {"type": "embedding", "embedding_dim": 2}}}
    encoder = {"type": "pass_through", "input_dim": 2}
    config = {
        "dataset_reader": {"type": "allennlp.data.dataset_readers.SequenceTaggingDatasetReader"},
        "train_data_path": str(tmp_path / "tags.tsv"),
        "data_loader": {"batch_size": 1},
        "model": {"type": "simple_tagger", "text_field_embedder": tokens, "encoder": encoder},
        "trainer": {"num_epochs": 1, "cuda_device": -1},
    }
    trained = commands.train.train_model(Params(config), tmp_path / "run")
    loaded = load_archive(tmp_path / "run/model.tar.gz").model
    torch.testing.assert_close(loaded.state_dict(), trained.state_dict())
    with pytest.raises(CorefError, match="coref_plugin did not make it"):
        coref_plugin.load(tmp_path / "run/model.tar.gz")
