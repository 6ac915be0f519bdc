"""A registered name for each corpus. Its layout and splits are in the format of that name."""

from allennlp.data import DatasetReader

from coref_plugin.dataset_readers.documents import DocumentReader


@DatasetReader.register("litbank")
class LitBankReader(DocumentReader):
    corpus = "litbank"


@DatasetReader.register("corefud")
class CorefUdReader(DocumentReader):
    corpus = "corefud"


@DatasetReader.register("ontonotes")
class OntoNotesReader(DocumentReader):
    corpus = "ontonotes"


# allennlp-models has a reader of this name, which ours replaces.
@DatasetReader.register("preco", exist_ok=True)
class PreCoReader(DocumentReader):
    corpus = "preco"


@DatasetReader.register("qbcoref")
class QBCorefReader(DocumentReader):
    corpus = "qbcoref"


@DatasetReader.register("arrau")
class ArrauReader(DocumentReader):
    corpus = "arrau"


@DatasetReader.register("sara")
class SaraReader(DocumentReader):
    corpus = "sara"


@DatasetReader.register("semeval")
class SemEvalReader(DocumentReader):
    corpus = "semeval"
