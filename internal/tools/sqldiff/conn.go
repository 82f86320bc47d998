package sqldiff

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgtype"
)

// Mode is a way of speaking the protocol.
type Mode string

const (
	Simple   Mode = "simple"
	Extended Mode = "extended" // prepared statements, values as text
	Binary   Mode = "binary"   // prepared statements, values in binary
)

// Modes lists every mode.
var Modes = []Mode{Simple, Extended, Binary}

// Server answers statements. An error that it reports is part of the Result;
// the Go error means that the conversation broke down.
type Server interface {
	Run(ctx context.Context, statement Statement) (Result, error)
}

// Conn is a Server reached over the wire in one mode. Whatever the mode,
// parameters need the extended protocol, and COPY and strings of several
// statements the simple one. Such a string's answer is that of its last statement.
type Conn struct {
	wire  *pgconn.PgConn
	mode  Mode
	types *pgtype.Map
}

// Connect opens a connection, sending the settings in its startup message.
func Connect(ctx context.Context, config *pgconn.Config, mode Mode, settings map[string]string) (*Conn, error) {
	if !slices.Contains(Modes, mode) {
		return nil, fmt.Errorf("unknown mode %q: choose from %v", mode, Modes)
	}
	config = config.Copy()
	maps.Copy(config.RuntimeParams, settings)
	wire, err := pgconn.ConnectConfig(ctx, config)
	if err != nil {
		return nil, err
	}
	return &Conn{wire: wire, mode: mode, types: pgtype.NewMap()}, nil
}

// Close ends the connection.
func (c *Conn) Close() error { return c.wire.Close(context.Background()) }

// ProcessID returns what pg_backend_pid would.
func (c *Conn) ProcessID() uint32 { return c.wire.PID() }

// InTransaction reports whether a transaction block is open, and whether it has failed.
func (c *Conn) InTransaction() (open, failed bool) {
	status := c.wire.TxStatus()
	return status != 'I', status == 'E'
}

// Run sends one statement and reads its whole answer.
func (c *Conn) Run(ctx context.Context, statement Statement) (Result, error) {
	return withReportedError(c.send(ctx, statement))
}

// withReportedError moves an error that the server reported into the result.
func withReportedError(result Result, err error) (Result, error) {
	if reported, ok := errors.AsType[*pgconn.PgError](err); ok {
		return Result{Error: &Error{
			Code: reported.Code, Message: reported.Message, Detail: reported.Detail,
			Hint: reported.Hint, Context: reported.Where, Position: int(reported.Position),
		}}, nil
	}
	return result, err
}

// Execute runs SQL that has to succeed.
func Execute(ctx context.Context, server Server, sql string) (Result, error) {
	result, err := server.Run(ctx, Statement{SQL: sql})
	if err == nil && result.Error != nil {
		err = fmt.Errorf("%s: %s", sql, result.Error)
	}
	return result, err
}

func (c *Conn) send(ctx context.Context, statement Statement) (Result, error) {
	switch terms := topLevel(scan(statement.SQL)); {
	case isCopy(terms, "stdin"):
		tag, err := c.wire.CopyFrom(ctx, strings.NewReader(statement.CopyData), statement.SQL)
		return Result{Tag: tag.String()}, err
	case isCopy(terms, "stdout"):
		return c.copyOut(ctx, statement.SQL)
	case statement.Parameters == nil && (c.mode == Simple || statement.SimpleOnly || hasSeveralStatements(terms)):
		return c.simple(ctx, statement.SQL)
	}
	return c.extended(ctx, statement)
}

func (c *Conn) copyOut(ctx context.Context, sql string) (Result, error) {
	var output strings.Builder
	tag, err := c.wire.CopyTo(ctx, &output, sql)
	result := Result{Tag: tag.String()}
	for line := range strings.Lines(output.String()) {
		result.Rows = append(result.Rows, Row{{Text: strings.TrimSuffix(line, "\n")}})
	}
	return result, err
}

func (c *Conn) simple(ctx context.Context, sql string) (result Result, err error) {
	results := c.wire.Exec(ctx, sql)
	for err == nil && results.NextResult() {
		result, err = c.read(results.ResultReader())
	}
	if closing := results.Close(); closing != nil {
		return Result{}, closing
	}
	return result, err
}

func (c *Conn) extended(ctx context.Context, statement Statement) (Result, error) {
	described, err := c.wire.Prepare(ctx, "", statement.SQL, nil)
	if err != nil {
		return Result{}, err
	}
	binary := c.mode == Binary && !statement.TextOnly
	values, valueFormats := c.parameters(statement.Parameters, described.ParamOIDs, binary)
	formats := make([]int16, len(described.Fields))
	for i, field := range described.Fields {
		if binary && c.decoderFor(field.DataTypeOID) != nil {
			formats[i] = pgtype.BinaryFormatCode
		}
	}
	reader := c.wire.ExecPrepared(ctx, "", values, valueFormats, formats)
	disagreement := checkPortal(described.Fields, reader.FieldDescriptions(), formats)
	result, err := c.read(reader)
	if err != nil {
		return Result{}, err
	}
	for _, oid := range described.ParamOIDs {
		result.Parameters = append(result.Parameters, typeName(c.types, oid))
	}
	return result, disagreement
}

// checkPortal holds a portal to its statement's description, since drivers
// trust either, and to the formats that were asked for.
func checkPortal(statement, portal []pgconn.FieldDescription, formats []int16) error {
	if len(statement) != len(portal) {
		return fmt.Errorf("the statement has %d columns but its portal has %d", len(statement), len(portal))
	}
	for i, want := range statement {
		want.Format = formats[i]
		if want != portal[i] {
			return fmt.Errorf("the portal describes column %+v as %+v", want, portal[i])
		}
	}
	return nil
}

func (c *Conn) parameters(row Row, oids []uint32, binary bool) (values [][]byte, formats []int16) {
	values, formats = make([][]byte, len(row)), make([]int16, len(row))
	for i, value := range row {
		if value.Null {
			continue
		}
		values[i] = []byte(value.Text)
		if binary && i < len(oids) {
			if encoded, ok := c.encode(oids[i], value.Text); ok {
				values[i], formats[i] = encoded, pgtype.BinaryFormatCode
			}
		}
	}
	return values, formats
}

func (c *Conn) read(reader *pgconn.ResultReader) (Result, error) {
	var result Result
	fields := reader.FieldDescriptions()
	decoders := make([]decoder, len(fields))
	for i, field := range fields {
		result.Columns = append(result.Columns, Column{Name: field.Name, Type: typeName(c.types, field.DataTypeOID)})
		if field.Format == pgtype.BinaryFormatCode {
			decoders[i], result.Decoded = c.decoderFor(field.DataTypeOID), true
		}
	}
	for reader.NextRow() {
		// Rows with no columns show only in the tag.
		if row := decodeRow(reader.Values(), decoders); len(row) > 0 {
			result.Rows = append(result.Rows, row)
		}
	}
	tag, err := reader.Close()
	result.Tag = tag.String()
	return result, err
}

func decodeRow(values [][]byte, decoders []decoder) Row {
	row := make(Row, len(values))
	for i, value := range values {
		switch {
		case value == nil:
			row[i].Null = true
		case i < len(decoders) && decoders[i] != nil:
			row[i].Text = decoders[i].text(value)
		default:
			row[i].Text = string(value)
		}
	}
	return row
}
