"""Writes this folder's files: python write.py (Spark 4.0.1)."""

import glob
import os
import shutil
import tempfile

from pyspark.sql import SparkSession

spark = (
    SparkSession.builder.master("local[1]")
    .config("spark.ui.enabled", "false")
    .config("spark.sql.session.timeZone", "UTC")
    .getOrCreate()
)


def write(name, query, settings={}, **options):
    for key, value in settings.items():
        spark.conf.set("spark.sql.parquet." + key, value)
    with tempfile.TemporaryDirectory() as folder:
        spark.sql(query).coalesce(1).write.mode("overwrite").options(**options).parquet(folder)
        shutil.copy(glob.glob(folder + "/*.parquet")[0], name + ".parquet")
    for key in settings:
        spark.conf.unset("spark.sql.parquet." + key)


TYPES = """select * from values
    (-128y, 1.5f, -9.99bd, -12345678901234.5678bd, -1234567890123456789012345678.0123456789bd, 'größe', x'00ff', date '1969-12-31',
     timestamp '1969-12-31 23:59:59.999999', timestamp_ntz '2024-02-29 01:02:03.456789',
     array(1, null), array('a', 'b'), array(array(1), array()), array(named_struct('n', 1)), map('k', array(true))),
    (null, null, null, null, null, null, null, null, null, null, array(), null, null, null, map())
    t(byte, float, d3, d18, d38, string, binary, date, instant, local, ints, texts, ragged, structs, map)"""
write("types", TYPES)
write("types-legacy", TYPES, {"writeLegacyFormat": "true"})
write("variants", """select parse_json('{"a": [1, -2.5, null], "b": "x"}') v, array(parse_json('true')) vs""")
write("julian", "select date '1000-01-01' early, date '2000-01-01' late", {"datetimeRebaseModeInWrite": "LEGACY"})

# Each writer has this table, in its codecs and encodings.
SERIES = """select id i, id * id * 1000003 - 5 square, id / 4 quarter, id % 3 = 0 third,
    case when id % 7 > 0 then 'name ' || id end name, case when id % 5 > 0 then 'kind ' || id % 4 end kind,
    slice(array(0l, 1l), 1, int(id % 3)) list from range(300)"""
write("series-snappy", SERIES)
write("series-lz4", SERIES, compression="lz4")
write("series-v2-gzip", SERIES, compression="gzip", **{"parquet.writer.version": "v2", "parquet.page.row.count.limit": "100"})

spark.sql(
    """select * from values (1, 'a b/c%:', timestamp_ntz '2024-01-02 03:04:05.5'), (2, null, null), (3, 'NULL', null) t(id, name, at)"""
).coalesce(1).write.mode("overwrite").partitionBy("name", "at").parquet("folders")
for checksum in glob.glob("folders/**/.*.crc", recursive=True):
    os.remove(checksum)
