import contextlib
import logging
import os
import sys
from pathlib import Path

import pytest

# Before transformers is imported, which reads them once.
os.environ["HF_HUB_OFFLINE"] = "1"
os.environ["HF_HUB_DISABLE_PROGRESS_BARS"] = "1"
os.environ.setdefault("OMP_NUM_THREADS", "1")  # the fixtures are too small to gain from threads


def pytest_runtest_setup(item):
    if item.get_closest_marker("corpora") and not os.environ.get("COREF_CORPORA"):
        pytest.skip("COREF_CORPORA is unset")


@pytest.fixture(scope="session")
def corpora():
    """The folder of the real corpora, for tests marked `corpora`."""
    return Path(os.environ["COREF_CORPORA"])


@pytest.fixture(scope="session", autouse=True)
def _own_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("COREF_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(autouse=True)
def _undo_allennlp_logging():
    """Training points the root logger and the exception hook at its own run."""
    root = logging.getLogger()
    level, hook = root.level, sys.excepthook
    yield
    for handler in root.handlers[:]:
        if type(handler) in (logging.FileHandler, logging.StreamHandler):
            root.removeHandler(handler)
            handler.close()
    root.setLevel(level)
    sys.excepthook = hook


@pytest.fixture(scope="session")
def toy_encoder(tmp_path_factory):
    import toy

    return toy.make_encoder(tmp_path_factory.mktemp("encoder") / "tiny")


@pytest.fixture(scope="session")
def toy_source(tmp_path_factory, toy_encoder):
    """The archive of a toy model whose top encoder layer was tuned."""
    import toy

    run = tmp_path_factory.mktemp("source")
    toy.train(run, toy_encoder, {"model.encoder.trainable_layers": 1})
    return run / "model.tar.gz"


@pytest.fixture(scope="session")
def fixture_archive(tmp_path_factory):
    """The archive that fixtures/experiment.jsonnet trains, made once for all tests."""
    from allennlp.commands.train import train_model_from_file
    from allennlp.common.util import import_module_and_submodules

    import_module_and_submodules("coref_plugin")
    run = tmp_path_factory.mktemp("experiment")
    with contextlib.chdir(Path(__file__).parent.parent):
        train_model_from_file("fixtures/experiment.jsonnet", run)
    return run / "model.tar.gz"
