// A preset of the incremental model, fitted to the labels of `coref label --singletons`.
function(preset) preset {
  // With more passes, a student learns the mistakes of the rules too.
  epochs:: 3,
  model+: {
    slim: true,
    // Rules seldom link wrongly, but often fail to link, so their "new entity" deserves less trust.
    link_threshold: -1.5,
    // Their one-mention clusters teach the detector, and are too noisy to choose an epoch by.
    scoring: 'drop',
  },
}
