// LitBank fold 0 from scratch with the `small` preset. Set LITBANK_ROOT.
(import '../lib/small_run.libsonnet')('litbank') + {
  model+: { link_threshold: 0.5 },
  trainer+: { num_epochs: 6 },
}
