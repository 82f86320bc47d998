package main

import (
	"context"
	_ "embed" // for the tables of the bytes suite
	"errors"
	"fmt"
	"io/fs"
	"log"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

//go:embed bytes/schema.sql
var bytesSchema string

// footprint is the bytes on disk of one set of tables.
type footprint struct {
	name                     string
	qserver, duckDB, parquet int64
}

// measureFootprint measures what the systems have loaded. It reports false if DuckDB is not among them.
func measureFootprint(ctx context.Context, name string, systems []system) (f footprint, ok bool, err error) {
	for _, s := range systems {
		if duck, isDuckDB := s.(*duckDB); isDuckDB {
			f.name = name
			if f.qserver, err = systems[0].(*server).bytes(ctx); err == nil {
				f.duckDB, f.parquet, err = duck.bytes(ctx)
			}
			return f, err == nil, err
		}
	}
	return f, false, nil
}

func printFootprint(ctx context.Context, name string, systems []system) error {
	f, ok, err := measureFootprint(ctx, name, systems)
	if ok {
		fmt.Println(footprintTable(f))
	}
	return err
}

func footprintTable(footprints ...footprint) string {
	var rows [][]string
	for _, f := range footprints {
		cell := func(bytes, unit int64) string { return fmt.Sprintf("%.2f", float64(bytes)/float64(unit)) }
		rows = append(rows, []string{
			f.name, cell(f.qserver, 1e6), cell(f.duckDB, 1e6), cell(f.parquet, 1e6),
			cell(f.qserver, f.duckDB), cell(f.qserver, f.parquet),
		})
	}
	header := []string{
		"Data", "qserver (MB)", "DuckDB (MB)", "zstd Parquet (MB)", "qserver / DuckDB", "qserver / Parquet",
	}
	return markdownTable(header, rows)
}

// bytes returns the size of qserver's whole data folder after VACUUM.
func (s *server) bytes(ctx context.Context) (int64, error) {
	for _, sql := range []string{"vacuum", "checkpoint"} {
		if _, err := s.query(ctx, sql); err != nil {
			return 0, err
		}
	}
	// Files that VACUUM has replaced are deleted in the background.
	for previous := int64(-1); ; time.Sleep(500 * time.Millisecond) {
		size, err := folderBytes(s.folder, "*")
		if err != nil || size == previous {
			return size, err
		}
		previous = size
	}
}

// bytes returns the size of DuckDB's file, and of the zstd Parquet that it writes of the same tables.
func (d *duckDB) bytes(ctx context.Context) (file, parquet int64, err error) {
	script := ""
	for _, table := range d.work.tables() {
		path := strings.ReplaceAll(filepath.Join(d.folder, table+".parquet"), "'", "''")
		script += fmt.Sprintf("copy %s to '%s' (format parquet, compression zstd);\n", table, path)
	}
	if _, err := d.query(ctx, script); err != nil {
		return 0, 0, err
	}
	file, fileErr := folderBytes(d.folder, "*.duckdb")
	parquet, parquetErr := folderBytes(d.folder, "*.parquet")
	return file, parquet, errors.Join(fileErr, parquetErr)
}

// folderBytes adds up the files under a folder whose names match a pattern.
func folderBytes(folder, pattern string) (total int64, _ error) {
	err := filepath.WalkDir(folder, func(_ string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if matches, _ := filepath.Match(pattern, entry.Name()); !matches || entry.IsDir() {
			return nil
		}
		if info, err := entry.Info(); err == nil { // else it has been deleted since it was listed
			total += info.Size()
		}
		return nil
	})
	return total, err
}

// bytesOnDisk compares the size of tables that are mostly long text, UUIDs and JSON, each on new servers.
func bytesOnDisk(ctx context.Context, o options) (err error) {
	tables, err := chosen(strings.SplitAfter(strings.TrimSpace(bytesSchema), ";\n"), o.queries)
	if err == nil && o.data == "" {
		generate := func(_, folder string) error { return generateDocuments(folder, o.scale) }
		o.data, err = cachedData(ctx, "bytes-"+strconv.Itoa(o.scale), generate)
	}
	if err != nil {
		return err
	}
	o.peers = []string{"duckdb"}
	var footprints []footprint
	for _, schema := range tables {
		work := workload{schema: schema + "\n", data: o.data}
		log.Println("measuring", work.tables()[0])
		err := withSystems(ctx, o, work, func(systems []system) error {
			if _, err := loadAll(ctx, systems); err != nil {
				return err
			}
			f, _, err := measureFootprint(ctx, work.tables()[0], systems)
			footprints = append(footprints, f)
			return err
		})
		if err != nil {
			return err
		}
	}
	fmt.Print(footprintTable(footprints...))
	return nil
}
