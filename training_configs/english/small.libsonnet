// The network of `english-small`.
(import '../lib/tuned.libsonnet') {
  encoder_name:: 'sentence-transformers/all-MiniLM-L6-v2',
  adapted_layers:: 6,
  rank:: 96,
  width:: 256,
  epochs:: 3,
  learning_rate:: 2.5e-3,
  encoder_learning_rate:: 1.5e-3,
  model+: { encoder+: { layers: [0.5, -1] } },
}
