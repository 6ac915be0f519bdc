// The keys of the bundled English models that act in prediction alone.
{
  model+: {
    narrative: true,
    nested_repeats: false,
    replacement_threshold: 0.98,
    // A span that scores just below 0 may yet be linked to, and one that is not is never shown.
    conventions+: { ontonotes+: { mention_threshold: -1 } },
  },
}
