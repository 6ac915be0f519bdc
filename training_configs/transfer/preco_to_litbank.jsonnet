// Set LITBANK_ROOT, and SOURCE_ARCHIVE to what source/preco.jsonnet trained.
(import '../lib/paper_run.libsonnet')('litbank', std.extVar('SOURCE_ARCHIVE'))
