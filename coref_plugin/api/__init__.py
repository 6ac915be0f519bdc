"""What stands between a user and a model: loading, results, pages, corpora and adaptation."""
