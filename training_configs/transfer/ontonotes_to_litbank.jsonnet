// Set LITBANK_ROOT, and SOURCE_ARCHIVE to what source/ontonotes.jsonnet trained.
(import '../lib/paper_run.libsonnet')('litbank', std.extVar('SOURCE_ARCHIVE'))
