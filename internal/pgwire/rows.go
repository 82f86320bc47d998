package pgwire

import (
	"encoding/binary"
	"math"
	"strconv"

	"github.com/jackc/pgproto3/v2"

	"qserver/internal/engine"
	"qserver/internal/types"
	"qserver/internal/types/charset"
	"qserver/internal/vector"
)

// nullLength stands for NULL in a DataRow: it is -1.
const nullLength = math.MaxUint32

// cellEncoding is how a column's values are written. The commonest types are
// written from the vector's own memory, and the rest by their codecs.
type cellEncoding uint8

const (
	encodeText cellEncoding = iota
	encodeBinary
	encodeBytes
	encodeDecimalInteger
)

type columnEncoder struct {
	encoding   cellEncoding
	columnType *types.Type
	values     *vector.Vector
}

func chooseEncoding(column engine.Column) cellEncoding {
	switch {
	case column.Type.IsText():
		return encodeBytes
	case column.Binary:
		return encodeBinary
	case column.Type.IsInteger():
		return encodeDecimalInteger
	}
	return encodeText
}

// StartRows sends a RowDescription.
func (c *connection) StartRows(columns []engine.Column) error {
	fields := make([]pgproto3.FieldDescription, len(columns))
	for i, column := range columns {
		if err := c.encodeTexts(&column.Name); err != nil {
			return err
		}
		fields[i] = pgproto3.FieldDescription{
			Name:     []byte(column.Name),
			TableOID: uint32(column.Table), TableAttributeNumber: uint16(column.Attribute),
			DataTypeOID: uint32(column.Type.OID), DataTypeSize: column.Type.Length, TypeModifier: column.Type.Mod,
			Format: formatCode(column.Binary),
		}
	}
	c.out.send(&pgproto3.RowDescription{Fields: fields})
	return c.out.err
}

// Rows sends a DataRow for each row of a batch.
func (c *connection) Rows(columns []engine.Column, batch *vector.Batch) error {
	c.encoders = c.encoders[:0]
	for i, column := range columns {
		c.encoders = append(c.encoders, columnEncoder{chooseEncoding(column), column.Type, batch.Columns[i]})
	}
	// An idle connection must not keep the vectors alive.
	defer clear(c.encoders)
	env := c.session.Env()
	if encoding := c.encoding(); encoding != nil {
		return c.encodedRows(columns, batch, encoding, env)
	}
	for row := range batch.Rows {
		if err := c.out.endFrame(appendRow(c.out.beginFrame(frameDataRow), c.encoders, row, env)); err != nil {
			return err
		}
	}
	return nil
}

func appendRow(frame []byte, columns []columnEncoder, row int, env *types.Env) []byte {
	frame = binary.BigEndian.AppendUint16(frame, uint16(len(columns)))
	for i := range columns {
		column := &columns[i]
		frame = binary.BigEndian.AppendUint32(frame, nullLength)
		if column.values.IsNull(row) {
			continue
		}
		start := len(frame)
		switch column.encoding {
		case encodeBytes:
			frame = append(frame, column.values.Text(row)...)
		case encodeDecimalInteger:
			frame = strconv.AppendInt(frame, column.values.Words[row], 10)
		case encodeBinary:
			frame = column.columnType.AppendBinary(frame, column.values.Value(row), env)
		case encodeText:
			frame = column.columnType.AppendText(frame, column.values.Value(row), env)
		}
		binary.BigEndian.PutUint32(frame[start-4:], uint32(len(frame)-start))
	}
	return frame
}

// encodedRows is Rows for a client whose encoding is not the server's.
func (c *connection) encodedRows(
	columns []engine.Column, batch *vector.Batch, encoding *charset.Encoding, env *types.Env,
) (err error) {
	for row := range batch.Rows {
		frame := binary.BigEndian.AppendUint16(c.out.beginFrame(frameDataRow), uint16(len(columns)))
		for i, column := range columns {
			frame = binary.BigEndian.AppendUint32(frame, nullLength)
			if value, start := batch.Columns[i].Value(row), len(frame); !value.Null {
				if frame, err = appendEncoded(frame, column, value, encoding, env); err != nil {
					return err
				}
				binary.BigEndian.PutUint32(frame[start-4:], uint32(len(frame)-start))
			}
		}
		if err := c.out.endFrame(frame); err != nil {
			return err
		}
	}
	return nil
}

func appendEncoded(
	frame []byte, column engine.Column, value types.Value, encoding *charset.Encoding, env *types.Env,
) ([]byte, error) {
	if column.Binary {
		return column.Type.AppendBinaryIn(encoding, frame, value, env)
	}
	start := len(frame)
	frame = column.Type.AppendText(frame, value, env)
	encoded, err := encoding.Encode(frame[start:])
	return frame[:start+len(encoded)], err
}
