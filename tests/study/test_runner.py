import pytest
import torch

from coref_plugin.study import runner


@pytest.mark.parametrize(("gpu", "method"), [(True, "spawn"), (False, "forkserver")])
def test_no_cell_is_forked_where_there_is_a_gpu(gpu, method, monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: gpu)
    assert runner._process_context().get_start_method() == method
