// Set ONTONOTES_ROOT, and SOURCE_ARCHIVE to what source/ontonotes_xlmr.jsonnet trained.
(import '../lib/paper_run.libsonnet')('ontonotes_zh', std.extVar('SOURCE_ARCHIVE'))
