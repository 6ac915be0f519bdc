"""From a model to results: the Resolver, streams, corpus jobs, the HTML page and spaCy."""
