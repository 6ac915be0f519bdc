// The linker alone: mentions are given in training and in prediction.
(import 'preco.jsonnet') + { model+: { gold_mentions: true } }
