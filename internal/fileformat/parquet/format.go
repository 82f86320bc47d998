// Package parquet reads Parquet files, for read_parquet.
package parquet
