// Set SEMEVAL_ROOT, and SOURCE_ARCHIVE to what source/ontonotes_xlmr.jsonnet trained.
(import '../lib/paper_run.libsonnet')('semeval_nl', std.extVar('SOURCE_ARCHIVE'))
