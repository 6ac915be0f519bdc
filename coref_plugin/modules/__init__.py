"""The torch parts that `incremental_coref` is put together from."""
