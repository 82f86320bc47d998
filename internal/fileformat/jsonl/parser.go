package jsonl

import (
	"slices"
	"strings"

	"qserver/internal/catalog/rowsource"
	"qserver/internal/fileformat"
	"qserver/internal/fileformat/textfile"
	"qserver/internal/parser"
	"qserver/internal/pgerr"
	"qserver/internal/types"
	"qserver/internal/types/jsontext"
	"qserver/internal/vector"
)

// blockParser implements textfile.Parser.
type blockParser struct {
	*table
	documents documents
	layouts   []layout
	batchRows int
	batch     *vector.Batch
	// outputs has one for each of the table's columns, or nil where that is not wanted.
	outputs []*output
	// refusesNewKeys says that all columns are wanted, so a key that has none would be lost.
	refusesNewKeys bool
	// expected has what the members of the last document were, which the next most likely repeats.
	expected []knownKey
}

type knownKey struct {
	key string
	out *output
}

func newParser(t *table, options rowsource.ScanOptions, layouts []layout) *blockParser {
	p := &blockParser{
		table: t, documents: documents{options: t.Options, whole: t.whole},
		layouts: layouts, batchRows: options.BatchRows, batch: &vector.Batch{},
		outputs:        make([]*output, len(t.columns)),
		refusesNewKeys: t.Request.Columns == nil && len(options.Columns) == len(t.columns),
	}
	for _, position := range options.Columns {
		p.outputs[position] = newOutput(t.columns[position], t.Env, options.Notify)
		p.batch.Columns = append(p.batch.Columns, p.outputs[position].values)
	}
	return p
}

func (p *blockParser) Start(block *textfile.Block) {
	p.documents.reset(block, p.layouts[block.File])
	// An error may have left a row half done.
	for _, out := range p.outputs {
		if out != nil {
			out.pending = ""
		}
	}
}

func (p *blockParser) Next() (*vector.Batch, error) {
	p.batch.Reset(0)
	for p.batch.Rows < p.batchRows {
		found, err := p.documents.next()
		if found {
			err = p.addRow()
		}
		if err != nil {
			return nil, err
		}
		if !found {
			break
		}
	}
	if p.batch.Rows == 0 {
		return nil, nil
	}
	return p.batch, nil
}

func (p *blockParser) addRow() error {
	for i, m := range p.documents.members {
		if i >= len(p.expected) || p.expected[i].key != m.key {
			if err := p.expect(i, m); err != nil {
				return err
			}
		}
		if out := p.expected[i].out; out != nil {
			out.pending = m.value
		}
	}
	for _, out := range p.outputs {
		if out == nil {
			continue
		}
		if err := out.appendPending(); err != nil {
			return p.badValue(out, pgerr.From(err))
		}
	}
	p.batch.Rows++
	return nil
}

// expect looks up the key of the i'th member.
func (p *blockParser) expect(i int, m member) error {
	if i == len(p.expected) {
		p.expected = append(p.expected, knownKey{})
	}
	position, known := p.byKey[m.key]
	switch {
	case known:
		p.expected[i] = knownKey{p.keptKey(m.key), p.outputs[position]}
	case !p.refusesNewKeys:
		p.expected[i] = knownKey{key: strings.Clone(m.key)}
	case m.value.Kind() == jsontext.Null:
		p.expected[i] = knownKey{key: noKey}
	default:
		return p.documents.failure(pgerr.BadCopyFileFormat,
			`the key "%s" is in none of the rows that were sampled`, textfile.Excerpt(m.key)).
			WithHint("Give %s to find the columns from every row.", p.Options.Spell(textfile.SampleOption.Name, "all"))
	}
	return nil
}

// noKey equals no key, since none can hold a NUL.
const noKey = "\x00"

// keptKey returns a copy of a known key that outlasts the block.
func (p *blockParser) keptKey(key string) string {
	if name := p.columns[p.byKey[key]].Name; name == key {
		return name
	}
	return strings.Clone(key)
}

func (p *blockParser) badValue(out *output, cause *pgerr.Error) error {
	failure := p.documents.failure(cause.Code, `column "%s": %s`, out.Name, cause.Message)
	failure.Detail = cause.Detail
	if !out.isGuessed {
		return failure
	}
	wider := (heldBy(out.Type) | exactShapeOf(out.pending)).guess()
	if wider.Is(out.Type) {
		wider = types.Text
	}
	if cause.Code == pgerr.UntranslatableCharacter ||
		slices.Contains([]*types.Type{types.Text, types.JSONB}, out.Type) {
		wider = types.JSON
	}
	chosen := parser.QuoteIdentifier(out.Name) + " " + wider.Format()
	if given, ok := p.Options.Text(fileformat.TypesOption); ok {
		chosen = given + ", " + chosen
	}
	return failure.WithHint("Give %s, or %s to guess from every row.",
		p.Options.Spell(fileformat.TypesOption, chosen), p.Options.Spell(textfile.SampleOption.Name, "all"))
}
