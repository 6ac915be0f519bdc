// Spanish, with 0 and 10 documents. Set LANGUAGES_ROOT, and SOURCE_ARCHIVE to what
// multilingual/stage2.jsonnet trained.
local continued = import '../lib/continued.libsonnet';
local stage = import '../multilingual/stage.libsonnet';

local root = std.extVar('LANGUAGES_ROOT') + '/es';
local run(preset, source=null) = continued(preset, { type: 'coref_documents' }, root, source);

{
  title: 'A language that the source never saw',
  gold_mentions: false,
  test: { data_path: root + '#test', singletons: 'drop' },
  variants: [
    { name: 'from seven other languages', sizes: [0, 10], min_steps: 60, config: run(stage.preset, std.extVar('SOURCE_ARCHIVE')) },
    {
      name: 'from scratch',
      sizes: [10],
      min_steps: 200,
      config: run(stage.preset) + { model+: { singletons: false, mention_threshold: -2 }, trainer+: { optimizer: stage.preset.trainer.optimizer } },
    },
  ],
}
