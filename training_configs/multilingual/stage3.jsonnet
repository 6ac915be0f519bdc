// The bundled `multilingual`: SOURCE_ARCHIVE, from stage 2, continued on eight languages.
local stage = import 'stage.libsonnet';

stage.run(
  stage.preset {
    learning_rate:: 1.3e-3,
    encoder_learning_rate:: 9e-4,
    // In prediction alone. It gains a point on dev.
    model+: { link_threshold: -0.7 },
    trainer+: { learning_rate_scheduler+: { cut_frac: 0.02, ratio: 50 } },
  },
  stage.english(10) + stage.others(1400),
  steps=560,
  seed=3,
  source=std.extVar('SOURCE_ARCHIVE'),
)
