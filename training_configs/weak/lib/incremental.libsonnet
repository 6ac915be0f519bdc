// A preset of the incremental model, fitted to rule labels. These have no singletons.
function(preset) preset {
  epochs:: 5,
  model+: preset.without_singletons { slim: true },
}
