// WEAK_ROOT holds OntoNotes' train and dev text, labelled by `coref label`.
(import 'lib/run.libsonnet')((import 'lib/c2f.libsonnet').bert_base)
