import tiny

from coref_plugin._util.heap import trim_heap
from coref_plugin.document import Document
from coref_plugin.models.stream import Options


def test_the_heap_is_trimmed_at_intervals_of_one_text(monkeypatch):
    trimmed = []
    monkeypatch.setattr("coref_plugin.models.state._TRIM_EVERY", 10)
    monkeypatch.setattr("coref_plugin.models.state.trim_heap", lambda: trimmed.append(trim_heap()))
    model = tiny.model(narrative=True, name_bonus=0)
    state, counts = model.stream(Options()), []
    for _ in range(6):
        state.feed(Document("", [["Anna", "ran", "home", "."]]))
        counts.append(len(trimmed))
    assert counts == [0, 0, 1, 1, 2, 2]
