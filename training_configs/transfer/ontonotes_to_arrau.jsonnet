// Set ARRAU_ROOT, and SOURCE_ARCHIVE to what source/ontonotes.jsonnet trained.
(import '../lib/paper_run.libsonnet')('arrau', std.extVar('SOURCE_ARCHIVE'))
