// From xlm-roberta-base, on English alone.
local stage = import 'stage.libsonnet';

stage.run(
  stage.preset { learning_rate:: 2.2e-3, trainer+: { learning_rate_scheduler+: { ratio: 2 } } },
  stage.english(100),
  steps=160,
  seed=1,
)
