// The bundled `general` model: GUM without the genres that its licence marks non-commercial.
(import 'gum.jsonnet') + {
  dataset_reader+: {
    exclude: ['GUM_%s_*' % genre for genre in ['essay', 'fiction', 'letter', 'podcast', 'whow']],
  },
  model+: { slim: true },
  trainer+: { num_epochs: 4 },
}
