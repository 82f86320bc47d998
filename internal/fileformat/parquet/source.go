package parquet

import (
	"context"
	"errors"

	"github.com/apache/arrow-go/v18/parquet/schema"

	"qserver/internal/fileformat"
	"qserver/internal/pgerr"
	"qserver/internal/types"
)

// source is a file that a scan has open.
type source struct {
	*footer
	table *table
	file  *fileformat.File
	// position is that of its name in the request.
	position int
	// columns has the field for each of the table's, or nil for one that the file lacks.
	columns []*field
}

func (t *table) openSource(ctx context.Context, position int) (*source, error) {
	file, err := t.request.Files.Open(t.request.Names[position])
	if err != nil {
		return nil, err
	}
	s := &source{table: t, file: file, position: position}
	if s.footer, err = readFooter(ctx, file); err == nil {
		err = s.match()
	}
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return s, nil
}

// match finds the table's columns anew, since the file may have changed since the statement was prepared.
func (s *source) match() error {
	byName := fieldsByName(s.fields)
	for i, stored := range s.table.stored {
		f, wanted := byName[stored.Name], s.table.columns[i].Type
		switch {
		case f == nil && !s.table.union:
			return s.table.missing(stored.Name, s.file.Name)
		case f == nil, f.untyped:
		case stored.Type != nil:
			if wanted.IsArray() && !wanted.Elem.IsJSON() {
				f = f.asArray()
			}
		default:
			if wider := widen(wanted, f.declared); wider == nil || !wider.Equal(wanted) {
				return s.inColumn(pgerr.New(pgerr.DatatypeMismatch,
					"its type has changed from %s to %s", wanted.Format(), f.declared.Format()), i)
			}
		}
		s.columns = append(s.columns, f)
	}
	return nil
}

func (s *source) inColumn(err error, column int) error {
	return within(err, `could not read column "%s" of Parquet file "%s"`, s.table.stored[column].Name, s.file.Name)
}

// conversions returns those from a field's natural type to its column's.
func (s *source) conversions(column int) conversions {
	f := s.columns[column]
	return conversions{}.then(f.natural, f.declared, defaultEnv).then(f.declared,
		s.table.columns[column].Type, s.table.request.Env)
}

// flatDecoding returns the way from the words of a field that is one leaf to its column's type.
func (s *source) flatDecoding(column int) decoding {
	l := s.columns[column].shape.leaves[0]
	timed, isTimed := l.logical.(interface{ TimeUnit() schema.TimeUnitType })
	if isTimed && timed.TimeUnit() == schema.TimeUnitNanos && s.table.columns[column].Type.Is(types.Int8) {
		// The stored count is the only way to a time's nanoseconds.
		return decoding{scalar: integerScalar(64, true)}
	}
	return decoding{scalar: l.scalar, steps: s.conversions(column)}
}
