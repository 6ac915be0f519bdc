// WEAK_ROOT holds the train and dev text of one LitBank fold, labelled by `coref label`.
(import 'lib/run.libsonnet')((import 'lib/c2f.libsonnet').spanbert_base { epochs:: 400 })
