// Set SARA_ROOT, and SOURCE_ARCHIVE to what source/preco.jsonnet trained.
(import '../lib/paper_run.libsonnet')('sara', std.extVar('SOURCE_ARCHIVE'))
