// SOURCE_ARCHIVE, from `refitted.jsonnet`, wins back what pruning cost it. It is not bundled.
local gated = import 'gated.libsonnet';
local taught = import 'taught.libsonnet';

taught(
  gated {
    learning_rate:: 7e-4,
    encoder_learning_rate:: 7e-4,
    model+: { context+: { input_dropout: 0.08, dropout: 0.08 } },
  },
  steps=1280,
  seed=7,
)
