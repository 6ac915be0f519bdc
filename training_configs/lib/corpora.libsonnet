// Each corpus, with the settings of Xia and Van Durme (2021) where they used it: the widest span
// (appendix C), the training sizes (table 5; null is the whole split) and the folds (table 2).
// A root is looked up in the environment only when its corpus is used.
local corpus(root, reader) = {
  reader: reader,
  train: std.extVar(root) + '#train',
  dev: std.extVar(root) + '#dev',
  test: std.extVar(root) + '#test',
  folds: null,
  max_span_width: 30,
  // Whether the corpus marks singletons, and what is done with them in scoring.
  singletons: true,
  scoring: if self.singletons then 'count' else 'drop',
  // Whether the mention score alone decides what is a mention, as in equations 2 to 5.
  mention_classifier: self.singletons,
  // Whether idle entities leave the memory. In the authors' transfer experiments none does.
  eviction: false,
  validation_metric: '+coref_f1',
  english: true,
};
local ontonotes(language) = corpus('ONTONOTES_ROOT', { type: 'ontonotes', language: language }) {
  singletons: false,
  english: language == 'en',
  mention_classifier: !self.english,
};
local semeval(language, sizes) = corpus('SEMEVAL_ROOT', { type: 'semeval', language: language }) {
  sizes: sizes,
  english: false,
  // The authors' code predicts no singletons for SemEval, and leaves those of the gold in.
  scoring: 'drop-predicted',
};
local folded(root, type, folds) = corpus(root, { type: type, fold: 0 }) {
  folds: std.range(0, folds - 1),
};

{
  ontonotes: ontonotes('en'),
  ontonotes_zh: ontonotes('zh') { sizes: [0, 10, 25, 50, 100, 250, 500, 1810] },
  ontonotes_ar: ontonotes('ar') { sizes: [0, 10, 20, 40, 80, 160, 359] },
  preco: corpus('PRECO_ROOT', { type: 'preco' }) {
    sizes: [5, 10, 25, 50, 100, 250, 500],
    max_span_width: 15,
  },
  litbank: folded('LITBANK_ROOT', 'litbank', 10) {
    sizes: [5, 10, 20, 40, 80],
    max_span_width: 20,
  },
  qbcoref: folded('QBCOREF_ROOT', 'qbcoref', 5) {
    sizes: [5, 15, 30, 60, 120, 240],
    max_span_width: 20,
  },
  arrau: corpus('ARRAU_ROOT', { type: 'arrau' }) {
    sizes: [10, 20, 40, 80, 160, 335],
    max_span_width: 15,
  },
  sara: folded('SARA_ROOT', 'sara', 7) {
    sizes: [10, 20, 40, 80, null],
    max_span_width: 10,
    validation_metric: '+exact_match_f1',
  },
  semeval_ca: semeval('ca', [10, 25, 50, 100, 250, 829]),
  semeval_es: semeval('es', [10, 25, 50, 100, 250, 875]),
  semeval_it: semeval('it', [10, 20, 40, 80]),
  semeval_nl: semeval('nl', [10, 20, 40, 80, 145]),

  // Not in the paper.
  gum: corpus('GUM_ROOT', { type: 'corefud' }) { eviction: true },
  narc: corpus('NARC_ROOT', { type: 'corefud' }) { eviction: true },
}
