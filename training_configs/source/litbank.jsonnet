// LitBank fold 0 from scratch. LITBANK_ROOT is the folder with coref/ and the published folds.
local experiment = import '../lib/experiment.libsonnet';
local fast = import '../lib/fast.libsonnet';
local root = std.extVar('LITBANK_ROOT');

experiment(
  fast { epochs:: 5 }, { type: 'litbank', fold: 0 }, root + '#train', root + '#dev'
) + {
  // Chosen on dev. A wrong link costs more among LitBank's long chains than it does in GUM.
  model+: { link_threshold: 0.5 },
}
