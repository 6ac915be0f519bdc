// `fast` on a 33M-parameter encoder with a narrow head: for large studies and slow machines.
(import 'fast.libsonnet') + {
  encoder_name:: 'sentence-transformers/all-MiniLM-L12-v2',
  width:: 128,
  learning_rate:: 5e-3,
  model+: { context+: { input_dropout: 0.15, dropout: 0.2 } },
}
