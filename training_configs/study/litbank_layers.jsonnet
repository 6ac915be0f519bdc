// How much of the encoder to train, on fold 0. Set the variables of gum_to_litbank.jsonnet.
(import 'gum_to_litbank.jsonnet') + {
  title: 'GUM to LitBank: trainable layers',
  sizes: [10],
  folds: [0],
  trainable_layers: [0, 1, 3],
  // A step with three trained layers costs about eight frozen ones.
  min_steps: 80,
  source_test:: null,
  gold_mentions: false,
}
