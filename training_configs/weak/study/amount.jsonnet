// The amount of weak data (figure 1), on LitBank fold 0. WEAK_ROOT is as for sieves.jsonnet.
local weak = import '../lib/study.libsonnet';

weak.on_litbank {
  title: 'How much rule-labelled text a student needs',
  config: weak.student('all'),
  variants: [
    { name: 'rules', predictions: weak.folder('all') + '/test.jsonl' },
    { name: 'student', sizes: [5, 10, 20, 40, 80], min_steps: 120 },
  ],
}
