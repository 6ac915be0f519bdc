// What each idea in the `fast` preset is worth: training from scratch with that one left out.
// IDEAS_ROOT holds train.jsonl, dev.jsonl and held_out.jsonl; docs/results.md makes them.
local experiment = import '../training_configs/lib/experiment.libsonnet';
local fast = import '../training_configs/lib/fast.libsonnet';
local root = std.extVar('IDEAS_ROOT');
local whole = experiment(
  fast { epochs:: 5 }, { type: 'coref_documents' }, root + '/train.jsonl', root + '/dev.jsonl'
) + {
  model+: { slim: true },
  // The last epoch alone is scored.
  trainer+: { callbacks: [{ type: 'should_validate_callback', validation_start: 4 }] },
};
local without = {
  nothing: {},
  'the BiLSTM': { model+: { context+: { layers: 0 } } },
  'rival spans': { model+: { detector+: { rivals: false } } },
  spelling: { model+: { linker+: { features: [f for f in super.features if f != 'spelling'] } } },
  Muon: { trainer+: { optimizer: { type: 'adamw', lr: 2e-3, weight_decay: 0.1 } } },
};

{
  title: 'What each idea is worth',
  gold_mentions: false,
  test: { data_path: root + '/held_out.jsonl' },
  variants: [
    { name: 'without ' + idea, config: whole + without[idea] }
    for idea in std.objectFields(without)
  ],
}
