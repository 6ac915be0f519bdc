// The `paper` preset on a corpus of corpora.libsonnet, with that corpus's settings.
// Without `source` the model starts from the published encoder; with `encoder_only`, from the
// source's encoder alone. English corpora take SpanBERT-large and the others XLM-R large.
local corpora = import 'corpora.libsonnet';
local experiment = import 'experiment.libsonnet';
local paper = import 'paper.libsonnet';

function(name, source=null, encoder_only=false, gold_mentions=false, multilingual=false)
  local corpus = corpora[name];
  local preset = paper {
    [if multilingual || !corpus.english then 'encoder_name']:: 'FacebookAI/xlm-roberta-large',
    model+: {
      max_span_width: corpus.max_span_width,
      gold_mentions: gold_mentions,
      scoring: corpus.scoring,
      [if !corpus.eviction then 'eviction']: {},
      [if encoder_only then 'source_parts']: 'encoder',
    },
  };
  experiment(preset, corpus.reader, corpus.train, corpus.dev, source, corpus.mention_classifier) {
    trainer+: { validation_metric: corpus.validation_metric },
  }
