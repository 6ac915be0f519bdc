// Set PRECO_ROOT, and SOURCE_ARCHIVE to what source/ontonotes.jsonnet trained.
// The paper continues on at most 500 of PreCo's documents.
(import '../lib/paper_run.libsonnet')('preco', std.extVar('SOURCE_ARCHIVE')) + {
  dataset_reader+: { num_documents: 500 },
}
