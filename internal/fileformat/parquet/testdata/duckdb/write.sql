-- Writes this folder's files: duckdb < write.sql (DuckDB 1.5.1).
set TimeZone = 'UTC';
create type mood as enum ('sad', 'glad');

copy (from (values
    (true, (-128)::tinyint, (-32768)::smallint, (-2147483648)::integer, (-9223372036854775808)::bigint,
     0::utinyint, 0::usmallint, 0::uinteger, 0::ubigint, 1.5::float, '-inf'::double,
     -99.99::decimal(4, 2), -12345678901234.5678::decimal(18, 4), -1234567890123456789012345678.0123456789::decimal(38, 10)),
    (null, null, null, null, null, null, null, null, null, null, null, null, null, null),
    (false, 127, 32767, 2147483647, 9223372036854775807, 255, 65535, 4294967295, 18446744073709551615, 'nan'::float, 0.1::double,
     0.1, 1, 2.5)
) t(bool, i8, i16, i32, i64, u8, u16, u32, u64, f32, f64, d4, d18, d38)) to 'numbers.parquet';

copy (from (values
    ('größe', 'glad'::mood, '{"a":  1}'::json, 'f47ac10b-58cc-4372-a567-0e02b2c3d479'::uuid, '\x00\xFF'::blob, null),
    (null, null, null, null, null, null),
    ('', 'sad', '[]', '00000000-0000-0000-0000-000000000001', '', null)
) t("Text", mood, json, uuid, blob, nothing)) to 'strings.parquet';

copy (from (values
    (date '2024-02-29', time '23:59:59.999999', timetz '12:00:00+00', timestamp '2024-02-29 01:02:03.456789',
     timestamp_ms '1969-12-31 23:59:59.999', timestamp_ns '1969-12-31 23:59:59.999999999', timestamptz '2024-02-29 01:02:03+02',
     interval '14 months 3 days 4.005 seconds'),
    (null, null, null, null, null, null, null, null),
    ('infinity', '00:00:00', null, 'infinity', 'infinity', 'infinity', '-infinity', '0 seconds'),
    ('-infinity', '24:00:00', null, '0044-03-15 (BC) 12:00:00', null, null, null, null)
) t(date, time, timetz, us, ms, ns, instant, span)) to 'times.parquet';

copy (from (values
    ([1, null, 3], ['a', 'b c'], {'n': 1.50, 'at': timestamp '2024-01-02 03:04:05', 'tags': ['x']}, map {1: 'one', 2: null},
     [[1, 2], [3, 4]], [[1], [], null], [{'f': 'nan'::double}, null, {'f': 0.25::double}], map {[1]: true}),
    (null, null, null, null, null, null, null, null),
    ([], [null], {'n': null, 'at': null, 'tags': []}, map {}, [], [[2, 3]], [], map {})
) t(ints, texts, struct, map, square, ragged, structs, by_list)) to 'nested.parquet';

copy (from (values
    ({'a': 1, 'b': ['x', null], 'c': {'d': 1.50}}::variant), ({'a': 'one', 'e': true}::variant), (null), ({'a': -2, 'b': []}::variant),
    ([(-3)::tinyint::variant, (-1234567890123456789012.5)::variant, 0.1::float::variant, 'inf'::double::variant, null,
      date '2024-02-29'::variant, time '01:02:03'::variant, timestamp_ns '2024-02-29 01:02:03.000000999'::variant,
      timestamptz '2024-02-29 01:02:03+02'::variant, '\xFF'::blob::variant, 'f47ac10b-58cc-4372-a567-0e02b2c3d479'::uuid::variant]::variant)
) t(v)) to 'variants.parquet';

copy (select 1 as fine, date '4715-01-01 (BC)' as early, timestamp '5000-01-01 (BC)' as earlier,
    'a' || chr(0) as nul) to 'unreadable.parquet';

-- Each writer has this table, in its codecs and encodings.
create table series as select i, i * i * 1000003 - 5 as square, i / 4 as quarter, i % 3 = 0 as third,
    case when i % 7 > 0 then 'name ' || i end as name, case when i % 5 > 0 then 'kind ' || i % 4 end as kind,
    range(i % 3) as list from range(300) t(i);
copy series to 'series-snappy.parquet';
copy series to 'series-lz4.parquet' (compression lz4);
copy series to 'series-v2-zstd.parquet' (compression zstd, parquet_version v2);
copy series to 'series-v2-brotli.parquet' (compression brotli, parquet_version v2);

copy (from (values (1, 'a b/c%é', date '2024-01-02'), (2, null, date '2024-01-03')) t(id, "odd key", day))
    to 'folders' (format parquet, partition_by ("odd key", day), overwrite);

copy (select 1 as a where false) to 'empty.parquet';
