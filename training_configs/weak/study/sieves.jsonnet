// The sieve ablation (table 5), on LitBank fold 0. The folders 1, 3 and all of WEAK_ROOT each hold
// train.jsonl, dev.jsonl and test.jsonl, labelled with `coref label --sieves`.
local weak = import '../lib/study.libsonnet';

weak.on_litbank {
  title: 'Students of 1, 3 and all sieves',
  config: weak.student('all'),
  variants: std.flattenArrays([
    [
      { name: 'rules, sieves: ' + sieves, predictions: weak.folder(sieves) + '/test.jsonl' },
      { name: 'student, sieves: ' + sieves, config: weak.student(sieves) },
    ]
    for sieves in ['1', '3', 'all']
  ]),
}
