// LitBank as the transfer paper reports it. Set LITBANK_ROOT, and SOURCE_ARCHIVE to what
// english/stage1.jsonnet trained, which saw no LitBank.
local continued = import '../lib/continued.libsonnet';
local corpora = import '../lib/corpora.libsonnet';
local tuned = import '../lib/tuned.libsonnet';

local source = (import '../english/stage1.jsonnet').model;

{
  title: 'LitBank, ten folds',
  sizes: [10, 80],
  folds: corpora.litbank.folds,
  min_steps: 80,
  gold_mentions: false,
  test: { data_path: corpora.litbank.test },
  variants: [{
    name: 'from stage 1 of english',
    config: continued(tuned, corpora.litbank.reader, std.extVar('LITBANK_ROOT'), std.extVar('SOURCE_ARCHIVE')) + {
      model+: { linker: source.linker, conventions: source.conventions, default_conventions: 'litbank' },
    },
  }],
}
