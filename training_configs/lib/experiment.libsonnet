// A whole `allennlp train` config from a preset, a reader and data paths.
// `source` is an archive to continue from. Set `singletons` to false if the corpus marks none.
local checked = import 'settings.libsonnet';

function(preset, reader, train, dev, source=null, singletons=true, seed=1) {
  dataset_reader: reader,
  train_data_path: train,
  validation_data_path: dev,
  // The encoder brings its own vocabulary.
  vocabulary: { type: 'empty' },
  // One optimiser step a document.
  data_loader: { batch_size: 1, shuffle: true },
  validation_data_loader: { batch_size: 8, shuffle: false },
  model: checked(preset).model
         + (if singletons then {} else preset.without_singletons)
         + (if source == null then {} else { source_archive: source }),
  trainer: preset.trainer { validation_metric: '+coref_f1' },
  random_seed: seed,
  numpy_seed: seed,
  pytorch_seed: seed,
}
