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
    if marker := item.get_closest_marker("bundled"):
        from coref_plugin.encoders.pretrained import cached_folder

        (encoder,) = marker.args or ["FacebookAI/roberta-base"]
        if not cached_folder(encoder):
            pytest.skip(f"{encoder} has not been downloaded")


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
    level, hook = logging.WARNING, sys.excepthook
    root.setLevel(level)  # a fixture of the session may have trained
    yield
    for handler in root.handlers[:]:
        if type(handler) in (logging.FileHandler, logging.StreamHandler):
            root.removeHandler(handler)
            handler.close()
    root.setLevel(level)
    sys.excepthook = hook


@pytest.fixture(params=["onnxruntime", "avx2"])
def kernels(request, monkeypatch):
    """Each set of int8 kernels, whichever of them this CPU would be given."""
    from coref_plugin.encoders import avx2

    if request.param == "avx2" and not avx2.library():
        pytest.skip("not built, or no AVX2")
    monkeypatch.setattr(avx2, "is_chosen", lambda: request.param == "avx2")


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


@pytest.fixture(scope="session")
def conventions_archive(tmp_path_factory, fixture_archive):
    """That model with adapters, and two conventions, of which `none` finds no mention."""
    from coref_plugin.training.runs import run

    folder = tmp_path_factory.mktemp("conventions")
    root = Path(__file__).parent.parent
    (folder / "config.jsonnet").write_text(
        f"""(import '{root}/fixtures/experiment.jsonnet') + {{
          model+: {{
            source_archive: '{fixture_archive}',
            encoder+: {{ lora: {{ layers: 1, rank: 2 }}, trainable_layers: 1, cache_gb: 0 }},
            conventions: {{ none: {{ mention_threshold: 99 }}, all: {{}}, _hidden: {{}} }},
            default_conventions: 'none',
          }},
          trainer+: {{ num_epochs: 1, optimizer+: {{ lr: 1e-4 }} }},
        }}"""
    )
    with contextlib.chdir(root):
        run(folder / "config.jsonnet", folder, silent=True)
    return folder / "model.tar.gz"
