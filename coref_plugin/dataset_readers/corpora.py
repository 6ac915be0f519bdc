"""A registered name for each corpus. Its layout and splits are in the format of that name."""

from allennlp.data import DatasetReader

from coref_plugin.dataset_readers.documents import DocumentReader


@DatasetReader.register("litbank")
class LitBankReader(DocumentReader):
    corpus = "litbank"


@DatasetReader.register("corefud")
class CorefUdReader(DocumentReader):
    corpus = "corefud"
