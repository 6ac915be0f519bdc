// English OntoNotes on XLM-R large: the paper's Transfer (en). Set ONTONOTES_ROOT.
(import '../lib/paper_run.libsonnet')('ontonotes', multilingual=true)
