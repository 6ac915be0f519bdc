// Set SEMEVAL_ROOT, and SOURCE_ARCHIVE to what source/ontonotes_xlmr.jsonnet trained.
(import '../lib/paper_run.libsonnet')('semeval_es', std.extVar('SOURCE_ARCHIVE'))
