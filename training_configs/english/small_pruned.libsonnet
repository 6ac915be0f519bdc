// The preset of the last three stages of `english-small`: nine layers of half the width, with gates.
(import '../lib/tuned.libsonnet') {
  encoder_name:: 'intfloat/e5-small-v2',
  adapted_layers:: 9,
  rank:: 80,
  width:: 256,
  model+: {
    // The heads that follow a pronoun to its antecedent are in layers 6 to 9 of 12.
    encoder+: { layers: [6, 9], lora+: { prunable: true } },
    context+: { input_dropout: 0.05, dropout: 0.05 },
    // A smaller memory is faster on long texts.
    eviction: { max_entities: 100 },
  },
}
