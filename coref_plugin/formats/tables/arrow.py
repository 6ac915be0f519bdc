"""Parquet, through pyarrow. That is slow to import, so this module is imported only when used."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from coref_plugin.errors import CorefError
from coref_plugin.formats.source import Source
from coref_plugin.formats.tables.rows import ROWS_AT_ONCE, Rows

TEXT = pa.string()
CLUSTERS = pa.list_(pa.list_(pa.list_(pa.int64())))
ROW_GROUP_BYTES = 64 * 1024**2
_FAULTS = (pa.ArrowException, OverflowError)


def read_rows(source: Source) -> Iterator[Rows]:
    try:
        with pq.ParquetFile(source.path, buffer_size=2**20, pre_buffer=False) as file:
            schema = file.schema_arrow
            if len(set(schema.names)) < len(schema.names):
                raise source.error(None, "two columns have the same name")
            if not file.metadata.num_rows:
                yield Rows(schema.names, pa.RecordBatch.from_pylist([], schema), [])
            for batch in file.iter_batches(ROWS_AT_ONCE):
                yield Rows(schema.names, batch, [None] * batch.num_rows)
    except (*_FAULTS, OSError) as error:
        raise source.error(None, f"this cannot be read as Parquet: {error}") from None


def schema_of(runs: Iterable[Rows]) -> pa.Schema:
    """One that holds all the rows. JSON's values have no types but those that they show."""
    try:
        schemas = list(dict.fromkeys(_table(rows).schema.serialize().to_pybytes() for rows in runs))
        read = [pa.ipc.read_schema(pa.py_buffer(schema)) for schema in schemas]
        return pa.unify_schemas(read or [pa.schema([])], promote_options="permissive")
    except _FAULTS as error:
        raise _unfit(error) from None


def write_rows(
    path: Path, schema: pa.Schema, added: pa.Field, runs: Iterable[tuple[Rows, list[Any]]]
) -> None:
    """Each run of rows comes with its values for the added column."""
    whole, waiting, size = schema.append(added), [], 0
    try:
        with pq.ParquetWriter(path, whole) as file:
            for rows, values in runs:
                table = _table(rows)
                columns = [
                    table[name] if name in rows.columns else pa.nulls(len(values))
                    for name in schema.names
                ]
                waiting.append(
                    pa.table([*columns, pa.array(values, added.type)], whole.names).cast(whole)
                )
                if (size := size + waiting[-1].nbytes) > ROW_GROUP_BYTES:
                    file.write_table(pa.concat_tables(waiting))
                    waiting, size = [], 0
            if waiting:
                file.write_table(pa.concat_tables(waiting))
    except _FAULTS as error:
        raise _unfit(error) from None


def _table(rows: Rows) -> pa.Table:
    if not isinstance(rows.cells, list):
        return pa.Table.from_batches([rows.cells])
    kind = pa.string() if rows.from_spreadsheet else None
    return pa.table({column: pa.array(rows.values(column), kind) for column in rows.columns})


def _unfit(error: Exception) -> CorefError:
    return CorefError(f"Parquet needs one type for each column, so write jsonl instead: {error}")
