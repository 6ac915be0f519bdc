import tiny
import torch

from coref_plugin.modules import linker


def step(model):
    """The loss, the gradients, and the most rows that the linker keeps for a backward pass."""
    rows = []

    def note(tensor):
        rows.append(len(tensor) if tensor.shape[1:] == (24,) else 0)
        return tensor

    model.zero_grad()
    with torch.autograd.graph.saved_tensors_hooks(note, lambda tensor: tensor):
        loss = model([tiny.story(12)])["loss"]
    loss.backward()
    return loss, [parameter.grad for parameter in model.parameters()], max(rows)


def test_scoring_pairs_in_chunks_keeps_no_activations_and_changes_no_gradient(monkeypatch):
    model = tiny.model(
        "paper",
        singletons=False,
        mention_threshold=None,
        encoder={"dropout": False},
        detector={"dropout": 0},
        linker={"dropout": 0, "hidden_size": 24},
    ).train()
    model.gate.eval()
    *whole, kept_whole = step(model)
    monkeypatch.setattr(linker, "_MAX_ACTIVATIONS", 24 * 100)
    *chunked, kept_chunked = step(model)
    torch.testing.assert_close(chunked, whole, atol=1e-4, rtol=1e-4)
    assert kept_whole > 100 and kept_chunked < kept_whole
