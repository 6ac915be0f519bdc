// Learning curves and forgetting on LitBank. Set LITBANK_ROOT, GUM_ROOT, and SOURCE_ARCHIVE to what
// source/gum_small.jsonnet trained.
local corpora = import '../lib/corpora.libsonnet';
local run = import '../lib/small_run.libsonnet';

{
  title: 'GUM to LitBank',
  sizes: [0, 5, 10, 20, 40, 80],
  folds: [0, 1, 2],
  // Training from scratch needs this many steps to be a fair baseline on a few documents.
  min_steps: 120,
  test: { data_path: corpora.litbank.test },
  source_test: { reader: corpora.gum.reader, data_path: corpora.gum.test },
  variants: [
    { name: 'from GUM', config: run('litbank', std.extVar('SOURCE_ARCHIVE')) },
    { name: 'from scratch', config: run('litbank') },
  ],
}
