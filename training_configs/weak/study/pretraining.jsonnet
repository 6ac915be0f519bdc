// Whether rule pre-training helps with a few gold documents, on LitBank fold 0.
// SOURCE_ARCHIVE is what incremental_small.jsonnet trained on that fold's text.
local corpora = import '../../lib/corpora.libsonnet';
local run = import '../../lib/small_run.libsonnet';

{
  title: 'Rules, then a few gold documents',
  sizes: [5, 10],
  folds: [0],
  // Training from scratch needs this many steps to be a fair baseline on a few documents.
  min_steps: 120,
  gold_mentions: false,
  test: { data_path: corpora.litbank.test },
  variants: [
    { name: 'from rules', config: run('litbank', std.extVar('SOURCE_ARCHIVE')) },
    { name: 'from scratch', config: run('litbank') },
  ],
}
