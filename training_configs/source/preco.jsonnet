// PreCo on SpanBERT-large: the paper's Transfer (pc). Set PRECO_ROOT.
(import '../lib/paper_run.libsonnet')('preco')
