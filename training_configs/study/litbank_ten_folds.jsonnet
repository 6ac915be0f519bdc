// LitBank as the transfer paper reports it. Set LITBANK_ROOT, and SOURCE_ARCHIVE to what
// english/without_litbank.jsonnet trained, which saw no LitBank.
local corpora = import '../lib/corpora.libsonnet';
local experiment = import '../lib/experiment.libsonnet';
local tuned = import '../lib/tuned.libsonnet';

local source = (import '../english/stage1.jsonnet').model;
// The adapters stay as the source has them, so that all cells share one pass of the encoder.
local preset = tuned {
  trainable_layers:: 0,
  epochs:: 4,
  learning_rate:: 1.5e-3,
  model+: {
    linker: source.linker,
    conventions: source.conventions,
    default_conventions: 'litbank',
    narrative: true,
    slim: true,
  },
};

{
  title: 'LitBank, ten folds',
  sizes: [10, 80],
  folds: corpora.litbank.folds,
  min_steps: 80,
  gold_mentions: false,
  test: { data_path: corpora.litbank.test },
  variants: [{
    name: 'from a source without LitBank',
    config: experiment(preset, corpora.litbank.reader, corpora.litbank.train, corpora.litbank.dev, std.extVar('SOURCE_ARCHIVE')),
  }],
}
