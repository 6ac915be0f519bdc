// English OntoNotes on SpanBERT-large: the paper's Transfer (on). Set ONTONOTES_ROOT.
(import '../lib/paper_run.libsonnet')('ontonotes')
