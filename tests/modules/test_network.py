import pytest
import tiny
import torch


@pytest.mark.parametrize("preset", ["fast", "paper"])
@torch.no_grad()
def test_segments_that_are_scored_together_do_not_affect_each_other(preset):
    model = tiny.model(preset).eval()
    if preset == "fast":  # every span is likely, and its rivals count
        model.detector.width += 8
        torch.nn.init.normal_(model.detector.rivals.output.weight)
    texts = [["Mira", "unicycled"]], [["Ivo"]], tiny.story(3).sentences
    parts = model.encode([next(model.encoder.segmenter(text)) for text in texts], cached=False)
    together = model.score_spans_of_each(parts)
    torch.testing.assert_close(together, list(map(model.score_spans, parts)), atol=1e-4, rtol=0)
