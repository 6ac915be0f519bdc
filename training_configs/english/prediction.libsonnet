// The keys of the bundled English models that make no difference to their training.
{
  model+: {
    encoder+: { unescape: true },
    narrative: true,
    nested_repeats: false,
    confidence_temperature: 1.5,
    replacement_threshold: 0.985,
    // A span that scores just below 0 may yet be linked to, and one that is not is never shown.
    conventions+: { ontonotes+: { mention_threshold: -1 } },
  },
}
