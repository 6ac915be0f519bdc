// Appendices A to C of Xia and Van Durme (2021). It wants a GPU with 24 GB.
// Where the paper is silent, the sizes are those of its authors' implementation.
local published = import 'published_encoder.libsonnet';

{
  local preset = self,

  settings:: ['encoder_name', 'trainable_layers', 'width', 'epochs', 'learning_rate', 'encoder_learning_rate', 'model', 'trainer', 'without_singletons'],
  encoder_name:: 'SpanBERT/spanbert-large-cased',
  trainable_layers:: -1,  // all, and the embeddings
  width:: 3000,
  epochs:: 100,
  learning_rate:: 2e-4,
  encoder_learning_rate:: 1e-5,

  model: {
    type: 'incremental_coref',
    encoder: published(preset.encoder_name) {
      trainable_layers: preset.trainable_layers,
      pool_words: false,
    },
    span_embedder: { feature_size: 20 },
    detector: { type: 'feedforward', hidden_size: preset.width, dropout: 0.4 },
    linker: { hidden_size: preset.width, dropout: 0.4, features: ['pieces'], feature_size: 20 },
    gate: { type: 'feedforward', hidden_size: std.min(preset.width, 300) },
    // The limits of Xia et al. (2020), which bound the memory on texts of any length. The transfer
    // experiments have none: paper_run.libsonnet sets this to {}.
    eviction: { singleton_idle: 600, entity_idle: 1200 },
    max_span_width: 30,
    spans_per_word: 0.4,
    gold_history: false,
    passage_segments: 1,
  },
  // The top 0.4n spans go on to the linker, whatever they score.
  without_singletons:: { singletons: false, mention_threshold: null },

  trainer: {
    type: 'coref',
    num_epochs: preset.epochs,
    patience: 10,
    grad_norm: 10,
    // AdamW without decay is Adam, which the paper uses outside the encoder.
    optimizer: {
      type: 'adamw',
      lr: preset.learning_rate,
      weight_decay: 0,
      parameter_groups: [[['^encoder\\.'], { lr: preset.encoder_learning_rate, weight_decay: 0.01 }]],
    },
  },
}
