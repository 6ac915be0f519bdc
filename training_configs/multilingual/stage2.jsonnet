// SOURCE_ARCHIVE, from stage 1, continued on all languages but Spanish, so that the result can be
// the source of study/unseen_language.jsonnet.
local stage = import 'stage.libsonnet';

stage.run(
  stage.preset { learning_rate:: 2e-3, trainer+: { learning_rate_scheduler+: { cut_frac: 0.02, ratio: 2 } } },
  stage.english(10) + stage.others(800, without=['es']),
  steps=480,
  seed=2,
  source=std.extVar('SOURCE_ARCHIVE'),
)
