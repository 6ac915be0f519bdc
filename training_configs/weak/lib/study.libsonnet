// What the grids share. Gold is named only under `test`, which no trainer is shown.
local corpora = import '../../lib/corpora.libsonnet';
local preset = (import 'incremental.libsonnet')(import '../../lib/small.libsonnet');
local run = import 'run.libsonnet';

{
  folder(sieves):: std.extVar('WEAK_ROOT') + '/' + sieves,
  student(sieves):: run(preset, self.folder(sieves)),
  on_litbank: {
    gold_mentions: false,
    test: {
      reader: corpora.litbank.reader,
      data_path: corpora.litbank.test,
      singletons: 'drop-predicted',
    },
  },
}
