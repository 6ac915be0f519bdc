// Figures 1, 2, 4 and 6 of Xia and Van Durme (2021) for one target, on a GPU. Set TARGET to a name
// in ../lib/corpora.libsonnet, the roots of the target and its sources, and SOURCE_RUNS to a folder
// with one run for each source config that is used, named like it: SOURCE_RUNS/ontonotes and so on.
local corpora = import '../lib/corpora.libsonnet';
local run = import '../lib/paper_run.libsonnet';

local name = std.extVar('TARGET');
local target = corpora[name];
local archive(source) = '%s/%s/model.tar.gz' % [std.extVar('SOURCE_RUNS'), source];

local starts(label, source=null, encoder_only=false, more={}) = [
  {
    name: label + (if given then ', gold mentions' else ''),
    config: run(
      name,
      if source == null then null
      else archive(source + (if given && !encoder_only then '_gold_mentions' else '')),
      encoder_only,
      given,
    ) + more,
  }
  for given in [false, true]
];
local transfer(label, source, corpus) = [
  start {
    [if !start.config.model.gold_mentions then 'source_test']:
      { reader: corpus.reader, data_path: corpus.test, singletons: corpus.singletons },
    // A source that has seen all of the target is scored as it is.
    [if source == name then 'sizes']: [0],
  }
  for start in starts(label, source)
];
local base_size = { model+: { encoder+: { model_name: 'SpanBERT/spanbert-base-cased' } } };

{
  title: 'Transfer to ' + name,
  sizes: target.sizes,
  folds: target.folds,
  test: { data_path: target.test },
  // The paper trains separate models for gold mentions.
  gold_mentions: false,
  variants:
    if target.english then
      transfer('Transfer (on)', 'ontonotes', corpora.ontonotes)
      + transfer('Transfer (pc)', 'preco', corpora.preco)
      + starts('SpanBERT-On (L)', 'ontonotes', encoder_only=true)
      + starts('SpanBERT-On (b)', 'ontonotes_base', encoder_only=true, more=base_size)
      + starts('SpanBERT (L)')
    else
      transfer('Transfer (en)', 'ontonotes_xlmr', corpora.ontonotes) + starts('XLM-R'),
}
