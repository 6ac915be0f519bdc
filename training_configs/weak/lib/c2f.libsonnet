// The c2f students. The four transformers have the segment lengths and learning rates of table 8 of
// "A Simple Unsupervised Approach for Coreference Resolution using Rule-based Weak Supervision".
// Their other settings are those of the code of Joshi et al. (2020), which that paper runs.
local fast = import '../../lib/fast.libsonnet';
local published = import '../../lib/published_encoder.libsonnet';

// What the ELMo and the transformer models share.
local original_ranker = {
  suppress_crossing: true,
  elementwise_gate: true,
  speakers: true,
  genres: ['bc', 'bn', 'mz', 'nw', 'pt', 'tc', 'wb'],
  dropout: 0.2,
  feature_dropout: self.dropout,
};

local transformer(name, segment_length, encoder_rate, task_rate, segments=3) = {
  local preset = self,
  encoder_name:: name,
  epochs:: 20,
  model: {
    type: 'c2f_coref',
    encoder: published(preset.encoder_name) {
      segment_length: segment_length,
      trainable_layers: -1,
    },
    ranker: original_ranker {
      hidden_size: 3000,
      hidden_layers: 1,
      dropout: 0.3,
      width_prior: true,
      distance_prior: true,
      segment_distances: segments,
    },
    // A step reads a random stretch of a longer document, which bounds its memory.
    max_training_segments: segments,
    scoring: 'drop',
  },
  trainer: {
    type: 'coref',
    num_epochs: preset.epochs,
    grad_norm: 1,
    clip_encoder_separately: true,
    optimizer: {
      type: 'adamw',
      lr: task_rate,
      weight_decay: 0,
      // Only the encoder warms up, and only its matrices decay.
      local encoder = { lr: encoder_rate, eps: 1e-6, warmup: 0.1 },
      parameter_groups: [
        [['^encoder\\.(?!.*(LayerNorm|bias))'], encoder { weight_decay: 0.01 }],
        [['^encoder\\..*(LayerNorm|bias)'], encoder],
      ],
    },
    learning_rate_scheduler: { type: 'coref_linear_decay' },
  },
};

{
  bert_base: transformer('google-bert/bert-base-cased', 128, 1e-5, 2e-4, segments=11),
  spanbert_base: transformer('SpanBERT/spanbert-base-cased', 384, 2e-5, 1e-4),
  bert_large: transformer('google-bert/bert-large-cased', 384, 1e-5, 2e-4),
  spanbert_large: transformer('SpanBERT/spanbert-large-cased', 512, 1e-5, 3e-4),

  // The settings of Lee et al. (2018). Each variable is a path or a URL.
  elmo: {
    model: {
      type: 'c2f_coref_elmo',
      encoder: {
        options_file: std.extVar('ELMO_OPTIONS'),
        weight_file: std.extVar('ELMO_WEIGHTS'),
        pretrained_file: std.extVar('GLOVE_VECTORS'),
      },
      ranker: original_ranker {
        lexical_dropout: 0.5,
        context_by_sentence: true,
        context_layer: {
          type: 'stacked_bidirectional_lstm',
          hidden_size: 200,
          num_layers: 3,
          recurrent_dropout_probability: 0.4,
        },
      },
      max_training_segments: 50,
      scoring: 'drop',
    },
    trainer: {
      type: 'coref',
      num_epochs: 150,
      grad_norm: 5,
      optimizer: { type: 'adam', lr: 1e-3 },
      // 0.999 every 100 steps, over OntoNotes' 2,802 documents.
      learning_rate_scheduler: { type: 'exponential', gamma: 0.972 },
    },
  },

  // For 2 cores: the frozen, cached encoder of the `fast` preset under a narrow network.
  cpu: {
    local preset = self,
    encoder_name:: fast.encoder_name,
    epochs:: 6,
    model: {
      type: 'c2f_coref',
      slim: true,
      encoder: fast.model.encoder { model_name: preset.encoder_name },
      context: { hidden_size: 64, input_dropout: 0.2, dropout: 0.1 },
      ranker: {
        hidden_size: 64,
        hidden_layers: 1,
        dropout: 0,
        feature_size: 8,
        max_span_width: 10,
        spans_per_word: 0.25,
        max_antecedents: 16,
        priors: true,
      },
      // Pruning at random, as an untrained model does, would waste most of so short a run.
      mention_loss: 1,
      // As in incremental.libsonnet.
      link_threshold: -1.5,
      scoring: 'drop',
    },
    trainer: (fast { epochs:: preset.epochs, learning_rate:: 4e-3 }).trainer,
  },
}
