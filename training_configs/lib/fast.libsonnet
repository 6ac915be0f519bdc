// The default preset: the paper's algorithm and loss, built for what a laptop can train.
// `fast + {encoder_name: ..., learning_rate: ...}` changes a setting; `model+:` reaches the rest.
{
  local preset = self,

  settings:: ['encoder_name', 'trainable_layers', 'width', 'epochs', 'learning_rate', 'encoder_learning_rate', 'model', 'trainer', 'without_singletons'],
  encoder_name:: 'FacebookAI/roberta-base',
  trainable_layers:: 0,
  width:: 256,
  epochs:: 6,
  learning_rate:: 3e-3,
  encoder_learning_rate:: 5e-5,

  model: {
    type: 'incremental_coref',
    encoder: {
      model_name: preset.encoder_name,
      // Shares of the depth: layers 3, 5 and 7 of 12. Those above are never run.
      layers: [0.25, 0.42, 0.58],
      trainable_layers: preset.trainable_layers,
      // Dropout inside the encoder halves the speed of training on a CPU.
      dropout: false,
    },
    context: { hidden_size: preset.width },
    span_embedder: { projection_size: preset.width },
    detector: { type: 'biaffine', hidden_size: preset.width },
    linker: {
      hidden_size: preset.width / 2,
      product_size: preset.width / 2,
      dropout: 0.1,
      feature_size: null,
      features: ['pieces', 'mentions', 'sentences', 'nesting', 'speakers', 'spelling'],
      history: true,
    },
    gate: { type: 'weighted_mean' },
    eviction: { max_entities: 300 },
    max_span_width: null,
    // "He gave her a book" has more mentions than `spans_per_word` allows a page.
    min_spans: 64,
    name_bonus: 8,
    gold_history: true,
    // About 2,300 words. Gradients flow within a passage, and its size bounds training memory.
    passage_segments: 6,
  },
  // Without singletons, a span that scores a little below 0 may yet have an antecedent.
  without_singletons:: { singletons: false, mention_threshold: -2 },

  trainer: {
    type: 'coref',
    num_epochs: preset.epochs,
    grad_norm: 10,
    optimizer: {
      type: 'coref_muon',
      lr: preset.learning_rate,
      weight_decay: 0.1,
      parameter_groups: [
        [['^encoder\\.'], { lr: preset.encoder_learning_rate, weight_decay: 0.01, orthogonal: false }],
      ],
    },
    learning_rate_scheduler: { type: 'slanted_triangular', cut_frac: 0.08 },
  },
}
