package pgwire

import (
	"github.com/jackc/pgproto3/v2"

	"qserver/internal/engine"
	"qserver/internal/lists"
	"qserver/internal/pgerr"
	"qserver/internal/types"
)

// What a Describe or Close message names.
const (
	targetStatement = 'S'
	targetPortal    = 'P'
)

// refuse fails the transaction for an error that the session has not seen.
func (c *connection) refuse(err error) error {
	c.session.Fail()
	return err
}

func (c *connection) query() error {
	var message pgproto3.Query
	if err := c.receive(&message, &message.String); err != nil {
		return err
	}
	return c.session.Query(message.String)
}

func (c *connection) parse() error {
	var message pgproto3.Parse
	if err := c.receive(&message, &message.Name, &message.Query); err != nil {
		return err
	}
	parameters := lists.Map(message.ParameterOIDs, func(oid uint32) types.OID { return types.OID(oid) })
	if err := c.session.Prepare(message.Name, message.Query, parameters); err != nil {
		return err
	}
	c.out.send(&pgproto3.ParseComplete{})
	return nil
}

func (c *connection) bind() error {
	var message pgproto3.Bind
	if err := c.receive(&message, &message.DestinationPortal, &message.PreparedStatement); err != nil {
		return err
	}
	arguments, err := bindArguments(&message)
	if err != nil {
		return c.refuse(err)
	}
	binaryResults, err := binaryFormats(message.ResultFormatCodes)
	if err != nil {
		return c.refuse(err)
	}
	if err := c.session.Bind(message.DestinationPortal,
		message.PreparedStatement, arguments, binaryResults); err != nil {
		return err
	}
	c.out.send(&pgproto3.BindComplete{})
	return nil
}

func bindArguments(message *pgproto3.Bind) ([]engine.Argument, error) {
	binary, err := binaryFormats(message.ParameterFormatCodes)
	if err != nil {
		return nil, err
	}
	if len(binary) > 1 && len(binary) != len(message.Parameters) {
		return nil, pgerr.New(pgerr.ProtocolViolation, "bind message has %d parameter formats but %d parameters",
			len(binary), len(message.Parameters))
	}
	arguments := make([]engine.Argument, len(message.Parameters))
	for i, data := range message.Parameters {
		// No format means text, and a single one holds for all.
		arguments[i] = engine.Argument{Data: data, Binary: len(binary) > 0 && binary[i%len(binary)]}
	}
	return arguments, nil
}

func binaryFormats(codes []int16) ([]bool, error) {
	binary := make([]bool, len(codes))
	for i, code := range codes {
		if code != pgproto3.TextFormat && code != pgproto3.BinaryFormat {
			return nil, pgerr.New(pgerr.InvalidParameterValue, "unsupported format code: %d", code)
		}
		binary[i] = code == pgproto3.BinaryFormat
	}
	return binary, nil
}

func formatCode(binary bool) int16 {
	if binary {
		return pgproto3.BinaryFormat
	}
	return pgproto3.TextFormat
}

func (c *connection) describe() error {
	var message pgproto3.Describe
	err := c.receive(&message, &message.Name)
	if err != nil {
		return err
	}
	var description engine.Description
	switch message.ObjectType {
	case targetStatement:
		description, err = c.session.DescribeStatement(message.Name)
	case targetPortal:
		description, err = c.session.DescribePortal(message.Name)
	default:
		err = c.refuse(pgerr.New(pgerr.ProtocolViolation, "invalid DESCRIBE message subtype %d", message.ObjectType))
	}
	if err != nil {
		return err
	}
	if message.ObjectType == targetStatement {
		oids := lists.Map(description.Params, func(parameter *types.Type) uint32 {
			return uint32(parameter.DeclaredOID())
		})
		c.out.send(&pgproto3.ParameterDescription{ParameterOIDs: oids})
	}
	if !description.ReturnsRows {
		c.out.send(&pgproto3.NoData{})
		return nil
	}
	if err := c.StartRows(description.Columns); err != nil {
		return c.refuse(err)
	}
	return nil
}

func (c *connection) execute() error {
	var message pgproto3.Execute
	if err := c.receive(&message, &message.Portal); err != nil {
		return err
	}
	suspended, err := c.session.Execute(message.Portal, int(int32(message.MaxRows)))
	if suspended && err == nil {
		c.out.send(&pgproto3.PortalSuspended{})
	}
	return err
}

func (c *connection) close() error {
	var message pgproto3.Close
	if err := c.receive(&message, &message.Name); err != nil {
		return err
	}
	switch message.ObjectType {
	case targetStatement:
		c.session.CloseStatement(message.Name)
	case targetPortal:
		c.session.ClosePortal(message.Name)
	default:
		return c.refuse(pgerr.New(pgerr.ProtocolViolation, "invalid CLOSE message subtype %d", message.ObjectType))
	}
	c.out.send(&pgproto3.CloseComplete{})
	return nil
}

// Notice sends a notice at once, so that a long statement can show progress.
func (c *connection) Notice(notice *pgerr.Error) {
	c.out.send((*pgproto3.NoticeResponse)(c.response(notice)))
	// A failed write ends the socket's life, and with it the statement.
	_ = c.out.flush()
}

// Complete sends a command tag.
func (c *connection) Complete(tag string) error {
	if err := c.finishCopyIn(); err != nil {
		return err
	}
	if tag == "" {
		c.out.send(&pgproto3.EmptyQueryResponse{})
	} else {
		c.out.send(&pgproto3.CommandComplete{CommandTag: []byte(tag)})
	}
	return c.out.err
}
