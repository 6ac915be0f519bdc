// A whole config that takes `steps` steps on a mixture of corpora, as the bundled models do.
// `paths` has each corpus's data. No epoch is chosen: the benchmarks score the last one on dev.
local experiment = import 'experiment.libsonnet';

local types = 'person organization place object animal plant substance event time abstract';
local data(name, corpus) =
  [if 'data' in corpus then corpus.data else name]
  + (if 'parallel' in corpus then std.objectFields(corpus.parallel) else []);

function(preset, mixture, paths, steps, seed, source=null)
  local used = std.set(std.flattenArrays([data(name, mixture[name]) for name in std.objectFields(mixture)]));
  experiment(preset, { type: 'coref_documents' }, null, null, source, seed=seed) + {
    train_data_path: { [name]: paths[name] for name in used },
    validation_data_path:: null,
    data_loader: {
      type: 'coref_mixture',
      corpora: mixture,
      batch_words: 600,
      batches_per_epoch: std.ceil(steps / preset.epochs),
      seed: seed,
    },
    model+: {
      slim: true,
      // No excerpt comes twice, so a cache would never be read.
      encoder+: { cache_gb: 0, int8_training: true },
      entity_types: { names: std.split(types, ' ') },
    },
    trainer+: { grad_norm: 2, checkpointer: { keep_most_recent_by_count: 1 } },
  }
