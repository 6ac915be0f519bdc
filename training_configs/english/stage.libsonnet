// One stage of the training of `english`. `mixture` names its corpora, and `data` their paths.
local experiment = import '../lib/experiment.libsonnet';
local corpora = import 'corpora.libsonnet';

local pronouns = ['he him his himself', 'she her hers herself', 'it its itself', 'they them their theirs themselves we us our'];

function(preset, mixture, data, batches_per_epoch, seed, source=null)
  experiment(preset, { type: 'coref_documents' }, null, null, source, seed=seed) + {
    train_data_path: { [name]: corpora.paths[name] for name in data },
    // No epoch is chosen: benchmarks/accuracy.py scores the last one on dev.
    validation_data_path:: null,
    data_loader: {
      type: 'coref_mixture',
      corpora: mixture,
      batch_words: 400,
      batches_per_epoch: batches_per_epoch,
      seed: seed,
    },
    model+: {
      slim: true,
      // No excerpt comes twice, so a cache would never be read.
      encoder+: { cache_gb: 0, int8_training: true },
      linker+: { agreement: { pronouns: [std.split(set, ' ') for set in pronouns] } },
      conventions: { ontonotes: { singletons: false }, gum: {}, litbank: {}, _tne: {} },
      default_conventions: 'ontonotes',
    },
    trainer+: { grad_norm: 2, checkpointer: { keep_most_recent_by_count: 1 } },
  }
