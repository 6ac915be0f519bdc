// The preset of a pruned `english`: adapters and gates in every layer.
(import '../lib/tuned.libsonnet') {
  adapted_layers:: 11,
  rank:: 64,
  model+: { encoder+: { lora+: { prunable: true } } },
}
