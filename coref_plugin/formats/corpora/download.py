"""Fetching the freely licensed corpora, each at one upstream commit."""

import gzip
import shutil
import tarfile
import zlib
from dataclasses import dataclass
from http.client import HTTPException
from pathlib import Path
from urllib.error import URLError

from coref_plugin import formats
from coref_plugin._util.files import atomic_path
from coref_plugin._util.progress import progress_bar
from coref_plugin.errors import CorefError

GITHUB = "https://github.com"
UNPACKED_BYTES = 2 * 1024**3


@dataclass(frozen=True)
class Upstream:
    repository: str
    commit: str
    wanted: dict[str, str]
    """A file or folder of the repository, and its place in ours."""


@dataclass(frozen=True)
class Corpus:
    format: str
    licence: str
    licence_file: str
    upstreams: tuple[Upstream, ...]


CORPORA = {
    "litbank": Corpus(
        "litbank",
        "LitBank (Bamman, Lewke and Mansoor, 2020) is licensed under CC BY 4.0. "
        "The lists of its ten folds state no licence.",
        "README.md",
        (
            Upstream(
                "dbamman/litbank",
                "3e50db0ffc033d7ccbb94f4d88f6b99210328ed8",
                {name: name for name in ("coref/conll", "coref/tsv", "README.md")},
            ),
            Upstream(
                "dbamman/lrec2020-coref",
                "e30de53743d36d1ea2c9e7292c69477fa332713c",
                {"data/litbank_tenfold_splits": "litbank_tenfold_splits"},
            ),
        ),
    ),
    "gum": Corpus(
        "corefud",
        "GUM (Zeldes, 2017) licenses its annotation under CC BY 4.0. Its texts have licences "
        "by genre: essay, fiction, letter, podcast and whow are CC BY-NC-SA, which forbids "
        "commercial use.",
        "LICENSE.txt",
        (
            Upstream(
                "amir-zeldes/gum",
                "72ce5ac14978a324c2fd18d49484e65292cbe316",
                {name: name for name in ("dep", "splits.md", "LICENSE.txt", "README.md")},
            ),
        ),
    ),
}


def download(corpus: Corpus, folder: Path, mirror: str = GITHUB) -> None:
    """The folder appears only once every split of the corpus has been read without error."""
    if not mirror.startswith(("https://", "http://")):
        raise CorefError(f"the mirror must start with https:// or http://, not {mirror!r}")
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise CorefError(f"{folder} is there already; remove it, or name another folder")
    with atomic_path(folder) as draft:
        for upstream in corpus.upstreams:
            url = f"{mirror.rstrip('/')}/{upstream.repository}/archive/{upstream.commit}.tar.gz"
            try:
                _fetch(url, upstream, draft)
            except (URLError, HTTPException, ConnectionError, TimeoutError, ValueError) as error:
                raise CorefError(f"cannot fetch {url}: {error}") from None
            except (tarfile.TarError, gzip.BadGzipFile, zlib.error, EOFError) as error:
                raise CorefError(f"{url} is damaged, or was cut short: {error}") from None
        for split in "train", "dev", "test":
            if not sum(1 for _ in formats.read(f"{draft}#{split}", corpus.format)):
                raise CorefError(f"the download holds no {split} document")


def _fetch(url: str, upstream: Upstream, folder: Path) -> None:
    from urllib.request import urlopen

    from tqdm.utils import CallbackIOWrapper

    room = UNPACKED_BYTES
    with (
        urlopen(url, timeout=60) as response,
        progress_bar(upstream.repository, total=response.length, unit="B", unit_scale=True) as bar,
        gzip.GzipFile(fileobj=CallbackIOWrapper(bar.update, response), mode="rb") as stream,
        tarfile.open(fileobj=stream, mode="r|") as archive,
    ):
        for member in archive:
            place = _place(member.name, upstream)
            if place and member.isfile() and (content := archive.extractfile(member)):
                room -= member.size
                if room < 0:
                    raise CorefError(f"{url} unpacks to over the limit of {UNPACKED_BYTES:,} bytes")
                (folder / place).parent.mkdir(parents=True, exist_ok=True)
                with open(folder / place, "wb") as file:
                    shutil.copyfileobj(content, file)
        while stream.read(2**20):  # The checksum is at the very end.
            pass
    for theirs, ours in upstream.wanted.items():
        if not (folder / ours).exists():
            raise CorefError(f"{url} does not hold {theirs}")


def _place(member: str, upstream: Upstream) -> str | None:
    """Where a member goes, if it is wanted. GitHub puts everything under one top folder."""
    inner = member.partition("/")[2]
    if ".." in inner.split("/") or "\\" in inner:
        return None
    for theirs, ours in upstream.wanted.items():
        if inner == theirs or inner.startswith(f"{theirs}/"):
            return ours + inner.removeprefix(theirs)
    return None
