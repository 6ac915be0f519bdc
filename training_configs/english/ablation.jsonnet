// A short run of the recipe of `english`, with the one change that LEVER names.
local tuned = import '../lib/tuned.libsonnet';
local all = (import 'mixtures.libsonnet').all;
local stage = import 'stage.libsonnet';

local without(parts) = {
  [name]: all[name]
  for name in std.objectFields(all)
  if !std.any([std.endsWith(name, part) for part in parts])
};
local run(preset=tuned, mixture=all) = stage(preset { epochs:: 1 }, mixture, steps=300, seed=2);

{
  whole: run(),
  frozen_encoder: run(tuned { trainable_layers:: 0 }),
  seven_layers: run(tuned { adapted_layers:: 7, model+: { encoder+: { layers: [3, 5, 7] } } }),
  gum_and_litbank_alone: run(mixture=without(['tne', 'tne_new_subjects', 'craft', 'gap', 'gap_genders', 'winobias'])),
  no_short_texts: run(mixture=without(['short', 'new_subjects', 'genders', 'coordinations'])),
  excerpts_alone: run(mixture=without(['new_subjects', 'genders', 'coordinations'])),
  no_agreement: run() + { model+: { linker+: { agreement:: null } } },
}[std.extVar('LEVER')] + (import 'prediction.libsonnet')
