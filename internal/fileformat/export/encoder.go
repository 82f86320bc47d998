package export

import (
	"cmp"
	"io"
	"runtime/debug"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/schema"

	reader "qserver/internal/fileformat/parquet"
	"qserver/internal/pgerr"
	"qserver/internal/types"
	"qserver/internal/vector"
)

const (
	// A row group ends at so many rows, or bytes of values, or when memory is short.
	groupRows  = 128 << 10
	groupBytes = 64 << 20
	// heldPerByte is the memory that a byte of values may take: in a dictionary, a page and its compressed form.
	heldPerByte = 3
	pageBytes   = 256 << 10
	// parallelValues is the least number of values that is worth more than one core.
	parallelValues = 4096
)

// encoder writes one file after another, all with the same schema.
type encoder struct {
	Options
	env   *types.Env
	nodes []*node
	// stored are the columns that the files have.
	stored     []storedColumn
	leaves     []*leaf
	schema     *schema.Schema
	properties *parquet.WriterProperties
	origins    string

	file *fileWriter
	// rows counts those of the present row group.
	rows int
}

type storedColumn struct {
	*node
	// position is the column's in a batch, and firstLeaf its first in a file.
	position, firstLeaf int
}

func newEncoder(columns []*node, keys []int, options Options) (_ *encoder, err error) {
	e := &encoder{Options: options, env: types.DefaultEnv(), nodes: columns}
	e.env.Names = &serialNames{ObjectNames: options.Names}
	var fields schema.FieldList
	var origins []reader.Origin
	for position, column := range columns {
		origin := originOf(column, slices.Contains(keys, position) && column.folderKey == "")
		origins = append(origins, origin)
		if origin.Partition {
			continue
		}
		field, err := column.build(column.name, e.env)
		if err != nil {
			return nil, err
		}
		e.stored = append(e.stored, storedColumn{node: column, position: position, firstLeaf: len(e.leaves)})
		fields, e.leaves = append(fields, field), append(e.leaves, column.leaves...)
	}
	root, err := schema.NewGroupNode("schema", parquet.Repetitions.Required, fields, noFieldID)
	if err != nil {
		return nil, err
	}
	e.schema = schema.NewSchema(root)
	e.properties = e.writerProperties()
	e.origins, err = reader.EncodeOrigins(origins)
	return e, err
}

// originOf names a type only if another database could read its values.
func originOf(column *node, isKey bool) reader.Origin {
	origin := reader.Origin{Name: column.name, Mod: types.NoMod, Partition: isKey, FolderKey: column.folderKey}
	element := cmp.Or(column.t.Elem, column.t)
	hasInput := element.Category != types.CategoryPseudo &&
		element.Category != types.CategoryUnknown && !element.IsShownOnly()
	if types.ByOID(column.t.OID) != nil && hasInput && !element.IsObjectID() {
		origin.OID, origin.Mod = column.t.OID, column.t.Mod
	} else if isKey {
		origin.OID = types.Text.OID
	}
	return origin
}

func (e *encoder) writerProperties() *parquet.WriterProperties {
	properties := []parquet.WriterProperty{
		parquet.WithCompression(e.Compression), parquet.WithDataPageSize(pageBytes),
		parquet.WithDictionaryPageSizeLimit(pageBytes),
	}
	for i, l := range e.leaves {
		path := e.schema.Column(i).Path()
		properties = append(properties, parquet.WithDictionaryCostFallbackFor(path, true))
		if l.physical == parquet.Types.Float || l.physical == parquet.Types.Double {
			// Bounds leave out NaN, so a reader that trusts them skips rows that match. A dictionary merges 0 and -0.
			properties = append(properties, parquet.WithStatsFor(path, false), parquet.WithDictionaryFor(path, false))
		}
	}
	return parquet.NewWriterProperties(properties...)
}

func (e *encoder) beginFile(out io.Writer) (err error) {
	e.file, err = newFileWriter(out, e.schema, e.properties)
	if err != nil {
		return err
	}
	return e.file.footer.AppendKeyValueMetadata(reader.OriginKey, e.origins)
}

func (e *encoder) endFile() error {
	if err := e.endGroup(); err != nil {
		return err
	}
	return e.file.close()
}

func (e *encoder) endGroup() error {
	if e.file.group == nil {
		return nil
	}
	err := e.file.endGroup(e.rows)
	e.rows = 0
	for _, l := range e.leaves {
		l.bytes = 0
	}
	e.Memory.Release()
	return err
}

func (e *encoder) encode(batch *vector.Batch) error {
	if e.file.group == nil {
		if err := e.file.beginGroup(); err != nil {
			return err
		}
	}
	if err := e.encodeColumns(batch); err != nil {
		return err
	}
	bytes := 0
	for _, l := range e.leaves {
		bytes += l.bytes
	}
	e.rows += batch.Rows
	if fits := e.Memory.Fits(heldPerByte * bytes); e.rows >= groupRows || bytes >= groupBytes || !fits {
		return e.endGroup()
	}
	return nil
}

// encodeColumns shares the columns among the workers. The chunks of a buffered row group have nothing in common.
func (e *encoder) encodeColumns(batch *vector.Batch) error {
	errs := make([]error, len(e.stored))
	var claimed atomic.Int64
	work := func() {
		for i := int(claimed.Add(1)) - 1; i < len(e.stored); i = int(claimed.Add(1)) - 1 {
			errs[i] = e.encodeColumn(e.stored[i], batch.Columns[e.stored[i].position])
		}
	}
	var helpers sync.WaitGroup
	if batch.Rows*len(e.stored) >= parallelValues {
		for range min(e.Workers, len(e.stored)) - 1 {
			helpers.Go(work)
		}
	}
	work()
	helpers.Wait()
	return cmp.Or(errs...)
}

func (e *encoder) encodeColumn(column storedColumn, v *vector.Vector) (err error) {
	// The values may be in a mapped file, and a panic on a helper would end the server.
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if cause := recover(); cause != nil {
			err = pgerr.New(pgerr.InternalError, `could not export column "%s": %v`, column.name, cause)
		}
	}()
	if !column.isLeaf() {
		for row := range v.Len() {
			column.shred(v.Value(row), levels{})
		}
	}
	for i, l := range column.leaves {
		if chunk := e.file.chunks[column.firstLeaf+i]; column.isLeaf() {
			err = l.writeColumn(chunk, v)
		} else {
			err = l.writeShredded(chunk)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (e *encoder) notify() {
	for _, column := range e.nodes {
		if column.folderKey != "" {
			e.Notify(pgerr.Remark(`column "%s" has an empty string, so it was exported in the files`, column.name).
				WithDetail(`Spark cannot read an empty string from a folder's name. The folders have the key "%s".`,
					column.folderKey))
		}
	}
	for _, l := range e.leaves {
		if l.whyText != "" {
			e.Notify(pgerr.Remark(`values of column "%s" were exported as strings`, l.column).
				WithDetail("%s", l.whyText))
		}
		if l.hasInfinity {
			e.Notify(pgerr.Remark(`infinite values of column "%s" were exported as the farthest that Parquet has`,
				l.column).
				WithDetail("qserver and DuckDB read them as infinite, but Spark has no infinite dates or timestamps."))
		}
	}
}

// serialNames lets workers look names up, one at a time.
type serialNames struct {
	types.ObjectNames
	mu sync.Mutex
}

func (n *serialNames) NameObject(kind *types.Type, id types.OID) string {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.ObjectNames.NameObject(kind, id)
}
