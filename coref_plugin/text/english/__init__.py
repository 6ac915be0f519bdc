"""Just enough English to put names in the place of pronouns, with no tagger and no model."""
