// The preset of the first three stages of `english-small`: six layers of half the width.
(import '../lib/tuned.libsonnet') {
  encoder_name:: 'sentence-transformers/all-MiniLM-L6-v2',
  rank:: 96,
  width:: 256,
  encoder_learning_rate:: 1.5e-3,
  model+: { encoder+: { layers: [0.5, -1] } },
  trainer+: { learning_rate_scheduler+: { cut_frac: 0.03, ratio: 50 } },
}
