// Set PRECO_ROOT, and SOURCE_ARCHIVE to what source/preco.jsonnet trained.
// The source has seen all of PreCo, so the paper scores it without further training.
(import '../lib/paper_run.libsonnet')('preco', std.extVar('SOURCE_ARCHIVE')) + {
  dataset_reader+: { num_documents: 0 },
}
