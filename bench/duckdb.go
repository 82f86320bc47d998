package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"qserver/internal/tools/sqldiff"
)

// duckDB is one long-lived DuckDB shell, so that queries run warm. Its answers
// have rows but no column types.
type duckDB struct {
	work   workload
	folder string
	shell  *exec.Cmd
	input  io.WriteCloser
	output *bufio.Reader
}

const duckDBName = "DuckDB"

// The shell prints values between control characters, which the data never holds.
const (
	valueSeparator = "\x1f"
	nullMarker     = "\x1e"
	endMarker      = "-- end of answer"
)

func startDuckDB(ctx context.Context, o options, work workload) (_ system, err error) {
	bin, err := programs(ctx, o.duckdbBin, "duckdb-cli=1.5")
	if err != nil {
		return nil, err
	}
	d := &duckDB{work: work}
	if d.folder, err = os.MkdirTemp("", "qserver-duckdb-"); err != nil {
		return nil, err
	}
	d.shell = exec.CommandContext(ctx, filepath.Join(bin, "duckdb"), "-init", os.DevNull, "-batch", "-bail",
		"-list", "-noheader", "-separator", valueSeparator, "-nullvalue",
		nullMarker, filepath.Join(d.folder, "bench.duckdb"))
	d.shell.Dir, d.shell.Stderr = work.data, os.Stderr
	input, inputErr := d.shell.StdinPipe()
	output, outputErr := d.shell.StdoutPipe()
	if err = errors.Join(inputErr, outputErr); err == nil {
		err = d.shell.Start()
	}
	if err != nil {
		return nil, errors.Join(err, os.RemoveAll(d.folder))
	}
	d.input, d.output = input, bufio.NewReader(output)
	return d, nil
}

func (d *duckDB) name() string { return duckDBName }

func (d *duckDB) load(ctx context.Context) error {
	script := strings.ReplaceAll(d.work.schema, " jsonb", " json")
	for _, table := range d.work.tables() {
		script += fmt.Sprintf("copy %s from '%[1]s.csv' (format csv, header false);\n", table)
	}
	_, err := d.query(ctx, script+"checkpoint;")
	return err
}

func (d *duckDB) query(_ context.Context, sql string) (result sqldiff.Result, err error) {
	if _, err := fmt.Fprintf(d.input, "%s\nselect '%s';\n", sql, endMarker); err != nil {
		return result, err
	}
	for {
		line, err := d.output.ReadString('\n')
		if err != nil {
			return result, fmt.Errorf("the shell has ended: %w", err)
		}
		line = strings.TrimSuffix(line, "\n")
		if line == endMarker {
			return result, nil
		}
		var row sqldiff.Row
		for text := range strings.SplitSeq(line, valueSeparator) {
			value := sqldiff.Value{Text: text}
			if text == nullMarker {
				value = sqldiff.Value{Null: true}
			}
			row = append(row, value)
		}
		result.Rows = append(result.Rows, row)
	}
}

func (d *duckDB) stop() error {
	return errors.Join(d.input.Close(), d.shell.Wait(), os.RemoveAll(d.folder))
}
