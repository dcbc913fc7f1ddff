"""Reads Parquet, and Arrow's file, stream and Feather formats, as records, a small batch at a time."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import IO, Any

import orjson
import pyarrow as pa
import pyarrow.compute as pc

from taoci.reading.chunks import CHUNK_BYTES
from taoci.reading.opened import OpenFile, library_errors
from taoci.reading.records import Records

_KIND = "a Parquet or Arrow file"
_STRINGS = (pa.string(), pa.large_string(), pa.string_view())
_BINARY = (pa.binary(), pa.large_binary(), pa.binary_view())
_ROWS_AT_ONCE = 1 << 13
_MAX_BATCH_BYTES = 1 << 25  # if every value in a batch were the longest of its dictionary


def read(file: OpenFile) -> Iterator[Records]:
    with library_errors(file.label, _KIND), file.seekable() as stored:
        magic = stored.read(4)
        stored.seek(0)
        if magic == b"PARE":
            raise file.encrypted()
        for batch in _parquet(stored, file) if magic == b"PAR1" else _arrow(stored, magic):
            batch = batch.select([field.name for field in batch.schema if _is_wanted(field, file)])
            batch.validate(full=True)  # or damage would show only later, as a wrong text or a crash
            step = _rows_in_a_chunk(batch.num_rows, batch.nbytes, _longest_shared_value(batch.columns))
            for start in range(0, batch.num_rows, step):
                some = batch.slice(start, step)
                columns = [
                    column.dictionary_decode() if pa.types.is_dictionary(column.type) else column
                    for column in some.columns
                ]
                file.origin.count_unpacked(sum(column.nbytes for column in columns))
                yield _records(pa.RecordBatch.from_arrays(columns, some.schema.names), file)


def _parquet(stored: IO[bytes], file: OpenFile) -> Iterator[Any]:
    from pyarrow.parquet import ParquetFile

    options = {"buffer_size": 1 << 20, "pre_buffer": False, "coerce_int96_timestamp_unit": "us"}
    parquet = ParquetFile(stored, **options)
    names = [field.name for field in parquet.schema_arrow if _is_wanted(field, file)]
    # A value that repeats is stored once, so stored sizes do not tell how large a batch will be. Read in this way,
    # a single row comes with each column's whole dictionary of such values.
    strings = [column.path for column in parquet.schema if column.physical_type == "BYTE_ARRAY"]
    undecoded = ParquetFile(stored, metadata=parquet.metadata, read_dictionary=strings, **options)
    for number in range(parquet.num_row_groups):
        group = parquet.metadata.row_group(number)
        chunks = [chunk for chunk in map(group.column, range(group.num_columns)) if chunk.physical_type == "BYTE_ARRAY"]
        file.origin.check_expansion(sum(chunk.total_uncompressed_size for chunk in chunks))
        per_row = max(chunk.num_values for chunk in chunks) // max(group.num_rows, 1) if chunks else 0
        for first in undecoded.iter_batches(1, [number], names, use_threads=False):
            longest = per_row * _longest_shared_value(first.columns)
            file.origin.check_expansion(longest)
            rows = _rows_in_a_chunk(group.num_rows, group.total_byte_size, longest)
            yield from parquet.iter_batches(rows, [number], names, use_threads=False)
            break


def _arrow(stored: IO[bytes], magic: bytes) -> Iterator[Any]:
    if magic == b"ARRO":
        reader = pa.ipc.open_file(stored)
        yield from map(reader.get_batch, range(reader.num_record_batches))
    else:
        yield from pa.ipc.open_stream(stored)


def _rows_in_a_chunk(rows: int, size: int, longest_row: int) -> int:
    return min(_ROWS_AT_ONCE, 1 + rows * CHUNK_BYTES // max(size, 1), 1 + _MAX_BATCH_BYTES // max(longest_row, 1))


def _longest_shared_value(arrays: Sequence[Any]) -> int:
    """In bytes, among the dictionaries of these arrays and of those nested in them."""
    longest = 0
    for array in arrays:
        if pa.types.is_dictionary(array.type) and array.type.value_type in (*_STRINGS[:2], *_BINARY[:2]):
            longest = max(longest, pc.max(pc.binary_length(array.dictionary)).as_py() or 0)
        elif pa.types.is_struct(array.type):
            longest = max(longest, _longest_shared_value(array.flatten()))
        elif array.type.num_fields and hasattr(array, "values"):  # a list or a map
            longest = max(longest, _longest_shared_value([array.values]))
    return longest


def _is_wanted(field: Any, file: OpenFile) -> bool:
    """Columns of numbers are never loaded. Nor are those of bytes, mostly images, if other fields are named."""
    kinds, options = set(map(_leaf_kind, _leaves(field.type))), file.options
    is_named = any(f"{name}.".startswith(f"{field.name}.") for name in (*options.fields, options.batch_field or ""))
    return is_named or bool(kinds & {"string", "json"}) or ("bytes" in kinds and not options.fields)


def _leaves(kind: Any) -> Iterator[Any]:
    """The types of the plain values in a column of this type."""
    if pa.types.is_dictionary(kind):
        yield from _leaves(kind.value_type)
    elif kind.num_fields:
        for number in range(kind.num_fields):
            yield from _leaves(kind.field(number).type)
    else:
        yield kind


def _leaf_kind(kind: Any) -> str:
    if getattr(kind, "extension_name", "") == "arrow.json":
        return "json"
    kind = getattr(kind, "storage_type", kind)
    return "string" if kind in _STRINGS else "bytes" if kind in _BINARY or pa.types.is_fixed_size_binary(kind) else ""


def _records(batch: Any, file: OpenFile) -> Records:
    rows = batch.to_pylist()
    for field in batch.schema:
        if field.type.num_fields or _leaf_kind(field.type) in ("bytes", "json"):
            for row in rows:
                row[field.name] = _as_json(row[field.name], field.type, file.options.encoding or "utf-8")
    return Records(rows, file.label)


def _as_json(value: Any, kind: Any, encoding: str) -> Any:
    """A value as JSON would hold it: a map as an object, JSON parsed, and bytes as text if they are that."""
    if value is None:
        return None
    if isinstance(value, bytes):  # Hive and Impala store strings as plain bytes
        text = value[:4096].decode(encoding, "replace")
        is_text = "\0" not in text and text.count("\ufffd") <= 1 + len(text) // 20
        return value.decode(encoding, "replace") if is_text else None
    if isinstance(value, dict):
        return {key: _as_json(item, kind.field(key).type, encoding) for key, item in value.items()}
    if pa.types.is_map(kind):
        return {str(_as_json(k, kind.key_type, encoding)): _as_json(v, kind.item_type, encoding) for k, v in value}
    if isinstance(value, list):
        return [_as_json(item, kind.value_type, encoding) for item in value]
    if _leaf_kind(kind) == "json":
        with suppress(orjson.JSONDecodeError):
            return orjson.loads(value)
    return value
