package parquet

import (
	"context"
	"slices"
	"sync"

	"qserver/internal/catalog/rowsource"
	"qserver/internal/fileformat"
	"qserver/internal/storage/filter"
	"qserver/internal/types"
	"qserver/internal/vector"
)

// A wave takes files until it has so many for each worker, or so many row groups.
const (
	filesPerWorker   = 4
	morselsPerWorker = 16
)

type scan struct {
	ctx     context.Context
	table   *table
	options rowsource.ScanOptions
	// unopened are the positions of the files of later waves.
	unopened []int
	sources  []*source
	morsels  []morsel
}

// morsel is a row group.
type morsel struct {
	*source
	group int
}

func (t *table) ScanFiles(ctx context.Context, options rowsource.ScanOptions, files []int) fileformat.FileScan {
	if notice := t.request.Files.LoggedTableNotice(t.request.Names); notice != nil {
		options.Notify(notice)
	}
	return &scan{ctx: ctx, table: t, options: options, unopened: files}
}

func (s *scan) Advance() (int, error) {
	s.Close()
	workers := max(s.options.Workers, 1)
	for len(s.unopened) > 0 && len(s.sources) < filesPerWorker*workers && len(s.morsels) < morselsPerWorker*workers {
		if s.ctx.Err() != nil {
			return 0, context.Cause(s.ctx)
		}
		source, err := s.table.openSource(s.ctx, s.unopened[0])
		if err != nil {
			return 0, err
		}
		s.unopened = s.unopened[1:]
		before := len(s.morsels)
		for group, stored := range source.RowGroups {
			fails := func(condition filter.Predicate) bool { return !source.mayHold(group, condition) }
			if stored.NumRows > 0 && !slices.ContainsFunc(s.options.Predicates, fails) {
				s.morsels = append(s.morsels, morsel{source, group})
			}
		}
		if len(s.morsels) > before {
			s.sources = append(s.sources, source)
		} else if err := source.file.Close(); err != nil {
			return 0, fileformat.Failure(err, "close", source.file.Name)
		}
	}
	return len(s.morsels), nil
}

func (s *scan) FileOf(morsel int) int { return s.morsels[morsel].position }

func (s *scan) Close() {
	for _, source := range s.sources {
		_ = source.file.Close() // It was only read.
	}
	s.sources, s.morsels = nil, nil
}

func (s *scan) NewReader() rowsource.Reader {
	return &reader{scan: s, batch: vector.Batch{Columns: make([]*vector.Vector, len(s.options.Columns))}}
}

type reader struct {
	scan   *scan
	morsel morsel
	// left counts the morsel's rows that have not been returned.
	left    int64
	columns []columnReader
	// buffers are those of all the columns' leaves, and outlast a morsel. The first inUse are taken.
	buffers []*chunkBuffers
	inUse   int
	batch   vector.Batch
}

func (r *reader) Start(morsel int) {
	r.morsel = r.scan.morsels[morsel]
	r.left, r.columns, r.inUse = r.morsel.RowGroups[r.morsel.group].NumRows, r.columns[:0], 0
}

func (r *reader) Next() (*vector.Batch, error) {
	if r.left == 0 {
		return nil, nil
	}
	if r.scan.ctx.Err() != nil {
		return nil, context.Cause(r.scan.ctx)
	}
	rows := int(min(r.left, int64(r.scan.options.BatchRows)))
	for i, column := range r.scan.options.Columns {
		var err error
		if i == len(r.columns) {
			err = r.startColumn(column)
		}
		if err == nil {
			rows, err = r.columns[i].ready(rows)
		}
		if err != nil {
			return nil, r.failure(err, column)
		}
	}
	for i, column := range r.scan.options.Columns {
		var err error
		if r.batch.Columns[i], err = r.columns[i].take(rows); err != nil {
			return nil, r.failure(err, column)
		}
	}
	r.left, r.batch.Rows = r.left-int64(rows), rows
	return &r.batch, nil
}

func (r *reader) failure(err error, column int) error {
	if r.scan.ctx.Err() != nil {
		return context.Cause(r.scan.ctx)
	}
	return r.morsel.inColumn(err, column)
}

func (r *reader) startColumn(column int) error {
	f, t := r.morsel.columns[column], r.scan.table.columns[column].Type
	rounded := sync.OnceFunc(func() {
		r.scan.options.Notify(fileformat.RoundedTimes(r.scan.table.columns[column].Name).
			WithHint("Read the column as bigint for the stored count, unless it is nested or an INT96."))
	})
	switch {
	case f == nil:
		r.columns = append(r.columns, nullColumn{vector.New(t)})
	case f.failure != nil:
		return f.failure
	case f.shape.kind == scalarShape:
		flat := r.morsel.flatDecoding(column)
		flat.rounded = rounded
		chunk, err := r.startChunk(f.shape.leaves[0], flat, t)
		if err != nil {
			return err
		}
		r.columns = append(r.columns, &flatColumn{chunkReader: chunk})
	default:
		nested := &nestedColumn{
			shape: f.shape, steps: r.morsel.conversions(column), nullIsMissing: r.morsel.writer.duckDB,
			unbuilt: r.left, built: vector.New(f.natural), out: vector.New(t), rounded: rounded,
		}
		for _, l := range f.shape.leaves {
			chunk, err := r.startChunk(l, decoding{scalar: l.scalar, rounded: rounded}, l.scalar.Type)
			if err != nil {
				return err
			}
			nested.cursors = append(nested.cursors, &cursor{chunkReader: chunk})
		}
		r.columns = append(r.columns, nested)
	}
	return nil
}

func (r *reader) startChunk(l *leaf, decoding decoding, t *types.Type) (*chunkReader, error) {
	chunk, err := r.morsel.chunk(r.morsel.group, l)
	if err != nil {
		return nil, err
	}
	if r.inUse == len(r.buffers) {
		r.buffers = append(r.buffers, &chunkBuffers{})
	}
	buffers := r.buffers[r.inUse]
	r.inUse++
	buffers.out.Type = t
	buffers.pages.start(r.morsel.file, chunk)
	return &chunkReader{
		chunkBuffers: buffers, ctx: r.scan.ctx, leaf: l, decoding: decoding, inChunk: chunk.entries,
	}, nil
}
