// The `small` preset on a corpus of corpora.libsonnet: minutes on one CPU core.
local corpora = import 'corpora.libsonnet';
local experiment = import 'experiment.libsonnet';
local small = import 'small.libsonnet';

function(name, source=null, multilingual=false)
  local corpus = corpora[name];
  local preset = small {
    [if multilingual then 'encoder_name']::
      'sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2',
    epochs:: 4,
    model+: { slim: true },
  };
  experiment(preset, corpus.reader, corpus.train, corpus.dev, source, corpus.singletons)
