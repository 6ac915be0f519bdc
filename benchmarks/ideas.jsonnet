// What each idea in the `fast` preset is worth: LitBank fold 0 from scratch, with one left out.
// The "test" data is dev too, for this chooses the recipe. Set LITBANK_ROOT.
local whole = (import '../training_configs/source/litbank.jsonnet') + {
  model+: { slim: true },
  trainer+: {
    num_epochs: 3,
    // The last epoch alone is scored.
    callbacks: [{ type: 'should_validate_callback', validation_start: 2 }],
  },
};
local linker(changes) = { model+: { linker+: changes } };
local features(left_out) =
  linker({ features: [name for name in super.features if !std.member(left_out, name)] });
local without = {
  nothing: {},
  'the BiLSTM': { model+: { context+: { layers: 0 } } },
  'rival spans': { model+: { detector+: { rivals: false } } },
  spelling: features(['spelling']),
  similarity: features(['similarity']),
  'quotation turns': features(['quotes']),
  'recent mentions': linker({ window: 0 }),
  Muon: { trainer+: { optimizer: { type: 'adamw', lr: 2e-3, weight_decay: 0.1 } } },
};

{
  title: 'What each idea is worth',
  sizes: [40],
  gold_mentions: false,
  test: { data_path: whole.validation_data_path },
  variants: [
    { name: 'without ' + idea, config: whole + without[idea] }
    for idea in std.objectFields(without)
  ],
}
