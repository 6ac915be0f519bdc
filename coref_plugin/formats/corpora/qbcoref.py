"""QBCoref: quiz questions in CoNLL columns, in five folds."""

from collections.abc import Iterator

from coref_plugin.document import Document
from coref_plugin.formats.columns import conll
from coref_plugin.formats.corpora.selection import cross_validation
from coref_plugin.formats.files import find, matches
from coref_plugin.formats.request import Request

FOLDS = 5


def documents(request: Request) -> Iterator[Document]:
    gold = request.path / "data-gold"
    files = find(gold if gold.is_dir() else request.path, conll.PATTERNS)
    # The joined file holds the same questions as any single ones beside it.
    files = [file for file in files if matches(file, ["all_docs.*"])] or files
    return cross_validation(request, request.each(files, conll.parse), FOLDS)
