import multiprocessing
import os
import pickle
import queue
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest
import spacy
import torch

import coref_plugin
from coref_plugin import CorefError

TEXTS = [f"Mira sold her {thing}. Ivo bought it." * 9 for thing in ("bike", "boat", "shop", "oven")]


@pytest.fixture(scope="module", params=["torch", "int8"])
def resolver(fixture_archive, request):
    return coref_plugin.load(fixture_archive, runtime=request.param)


@pytest.fixture
def busy_threads():
    """The parent has used OpenMP's threads, which a forked child lacks."""
    threads = torch.get_num_threads()
    torch.set_num_threads(2)
    torch.ones(10**6).exp()
    yield
    torch.set_num_threads(threads)


def spans(results):
    return [result.char_clusters for result in results]


def test_threads_get_what_one_gets(resolver):
    with ThreadPoolExecutor(4) as pool:
        assert spans(pool.map(resolver, TEXTS * 3)) == spans(map(resolver, TEXTS)) * 3


def test_a_pipe_that_waits_for_input_lets_others_work(resolver):
    waiting = queue.Queue()
    with ThreadPoolExecutor(2) as pool:
        piped = pool.submit(lambda: list(resolver.pipe(iter(waiting.get, None))))
        try:
            waiting.put(pool.submit(resolver, TEXTS[0]).result(30).text)
        finally:
            waiting.put(None)
        assert len(piped.result(30)) == 1


@pytest.mark.slow
def test_a_pool_of_forked_processes(resolver, busy_threads):
    expected = spans(map(resolver, TEXTS))
    with multiprocessing.get_context("fork").Pool(2) as pool:
        assert spans(pool.map_async(resolver, TEXTS).get(60)) == expected


@pytest.mark.slow
def test_spacys_own_processes(fixture_archive, busy_threads):
    nlp = spacy.blank("en")
    nlp.add_pipe("incremental_coref", config={"model": str(fixture_archive)})
    expected = [len(doc.spans) for doc in nlp.pipe(TEXTS)]
    assert [len(doc.spans) for doc in nlp.pipe(TEXTS, n_process=2, batch_size=1)] == expected


def test_a_pickle_names_its_archive_and_loads_it_again(fixture_archive, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    first, second = (shutil.copy(fixture_archive, name) for name in ("a.tar.gz", "b.tar.gz"))
    pickles = [pickle.dumps(coref_plugin.load(name)) for name in (first, second)]
    os.utime(second, (0, 0))
    monkeypatch.chdir("/")
    assert len(pickles[0]) < 1000 and pickle.loads(pickles[0])(TEXTS[0]).clusters
    with pytest.raises(CorefError, match="b.tar.gz has changed"):
        pickle.loads(pickles[1])
