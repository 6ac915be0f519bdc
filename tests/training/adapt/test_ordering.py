from coref_plugin import Document, Result
from coref_plugin.training.adapt.ordering import least_sure_first


def result(id, first, link):
    document = Document(id, [["Ada", "lost", "her", "hat"]], [[(0, 0), (2, 2)]] if link else [])
    return Result(document, {(0, 0): first, (2, 2): link}, "en", False)


def test_links_decide_and_a_document_without_any_comes_last():
    results = [result("none", 0, 0), result("sure", 0.1, 0.9), result("unsure", 1.0, 0.6)]
    assert least_sure_first(results) == ["unsure", "sure", "none"]
