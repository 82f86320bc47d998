"""Writes this folder's files: python write.py (pyarrow 24)."""

from decimal import Decimal

import numpy
import pyarrow as pa
import pyarrow.parquet as pq


def write(name, columns, **options):
    pq.write_table(pa.table(columns), name + ".parquet", store_schema=False, **options)


write("types", {
    "half": pa.array(numpy.array([-1.5, 2.0**-24, numpy.inf], dtype="float16")),
    "d76": pa.array([Decimal("-" + "9" * 74 + ".99"), None, Decimal("1.50")], pa.decimal256(76, 2)),
    "ms": pa.array([1, None, 86399999], pa.time32("ms")),
    "ns": pa.array([1999, None, 0], pa.time64("ns")),
    "instant": pa.array([1999, None, -1], pa.timestamp("ns", "Asia/Tokyo")),
    "fixed": pa.array([b"ab", None, b"cd"], pa.binary(2)),
    "nothing": pa.nulls(3),
    "nothings": pa.array([[], None, [None]], pa.list_(pa.null())),
})
write("int96", {"at": pa.array([-1, None], pa.timestamp("us"))}, use_deprecated_int96_timestamps=True)
write("latin1", {"name": pa.array([b"caf\xe9"]).view(pa.string())})
pq.write_table(pa.table([[1], [2], [3], [4]], names=["a", "a", "", "é" * 40]), "names.parquet", store_schema=False)

# Each writer has this table, in its codecs and encodings.
rows = range(300)
series = {
    "i": list(rows),
    "square": [i * i * 1000003 - 5 for i in rows],
    "quarter": [i / 4 for i in rows],
    "third": [i % 3 == 0 for i in rows],
    "name": [f"name {i}" if i % 7 else None for i in rows],
    "kind": [f"kind {i % 4}" if i % 5 else None for i in rows],
    "list": [list(range(i % 3)) for i in rows],
}
small_pages = {"data_page_size": 300, "write_batch_size": 50}
write("series-outgrown-dictionary", series, compression="gzip", dictionary_pagesize_limit=500, row_group_size=200, **small_pages)
write("series-v2-plain", series, compression="none", data_page_version="2.0", use_dictionary=False, **small_pages, column_encoding={
    "i": "DELTA_BINARY_PACKED", "square": "BYTE_STREAM_SPLIT", "quarter": "BYTE_STREAM_SPLIT", "third": "RLE",
    "name": "DELTA_BYTE_ARRAY", "kind": "DELTA_LENGTH_BYTE_ARRAY",
})
write("series-v2-checked", series, compression="zstd", data_page_version="2.0", write_page_checksum=True)
