// The first stage of `english-small`: the data of `english`, on six layers of half the width.
local mixtures = import 'mixtures.libsonnet';

(import 'stage.libsonnet')(
  (import 'small.libsonnet') { trainer+: { learning_rate_scheduler+: { cut_frac: 0.03, ratio: 3 } } },
  mixtures.all + { tne+: { weight: 30 }, gap+: { weight: 16 } },
  steps=2400,
  seed=3,
)
