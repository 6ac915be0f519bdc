// SOURCE_ARCHIVE, from `narrow_stage2.jsonnet`, with more weight on pronouns. It is not bundled.
local narrow = import 'narrow.libsonnet';
local taught = import 'taught.libsonnet';

taught(
  narrow { learning_rate:: 1.3e-3, encoder_learning_rate:: 1e-3 },
  steps=1340,
  seed=8,
  changes={
    tne+: { weight: 13 },
    tne_ontonotes+: { weight: 13 },
    litbank+: { weight: 7 },
    litbank_gum+: { weight: 1 },
    litbank_ontonotes+: { weight: 5 },
    gum+: { weight: 10 },
    gap+: { weight: 6 },
    gap_gum+: { weight: 2 },
    gap_taught+: { weight: 14 },
    gap_genders+: { weight: 4 },
  },
)
