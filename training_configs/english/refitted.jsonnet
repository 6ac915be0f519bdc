// `english`, pruned with no training. It is not bundled.
local gated = import 'gated.libsonnet';
local refitted = import 'refitted.libsonnet';

refitted(gated { model+: { context+: { input_dropout: 0.02, dropout: 0.02 } } }, 'english', heads=0.6, units=0.55)
