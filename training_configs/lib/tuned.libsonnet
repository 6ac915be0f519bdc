// `fast` with LoRA in the encoder's top layers, and a wider head: the network of `english`.
(import 'fast.libsonnet') + {
  local preset = self,

  settings+:: ['adapted_layers', 'rank'],
  adapted_layers:: 6,
  trainable_layers:: preset.adapted_layers,
  rank:: 32,
  width:: 384,
  learning_rate:: 1.5e-3,
  encoder_learning_rate:: 1.2e-3,

  model+: {
    encoder+: {
      // Layers 4, 8 and 11 of 12.
      layers: [0.33, 0.67, 0.92],
      lora: { layers: preset.adapted_layers, rank: preset.rank },
    },
    context+: { input_dropout: 0.15, dropout: 0.15 },
  },
  trainer+: {
    optimizer+: {
      parameter_groups: [[['^encoder\\.'], { lr: preset.encoder_learning_rate, weight_decay: 0.01 }]],
    },
  },
}
