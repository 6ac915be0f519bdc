// Set ONTONOTES_ROOT, and SOURCE_ARCHIVE to what source/ontonotes_xlmr.jsonnet trained.
(import '../lib/paper_run.libsonnet')('ontonotes_ar', std.extVar('SOURCE_ARCHIVE'))
