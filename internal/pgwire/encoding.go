package pgwire

import (
	"github.com/jackc/pgproto3/v2"

	"qserver/internal/pgerr"
	"qserver/internal/types/charset"
)

// encoding returns the client's, or nil if its text needs no conversion.
func (c *connection) encoding() *charset.Encoding {
	if c.session == nil {
		return nil
	}
	return c.session.ClientEncoding()
}

// decodeTexts converts some texts of a client's message, each in its place.
func (c *connection) decodeTexts(texts ...*string) error {
	if encoding := c.encoding(); encoding != nil {
		return convertEach(texts, func(text []byte) ([]byte, error) { return encoding.Decode(nil, text) })
	}
	return nil
}

// encodeTexts converts some texts for the client, each in its place.
func (c *connection) encodeTexts(texts ...*string) error {
	if encoding := c.encoding(); encoding != nil {
		return convertEach(texts, encoding.Encode)
	}
	return nil
}

func convertEach(texts []*string, convert func([]byte) ([]byte, error)) error {
	for _, text := range texts {
		converted, err := convert([]byte(*text))
		if err != nil {
			return err
		}
		*text = string(converted)
	}
	return nil
}

// receive reads the current message, with some of its texts converted. An error has failed the transaction.
func (c *connection) receive(message pgproto3.FrontendMessage, texts ...*string) error {
	err := c.in.decode(message)
	if err == nil {
		err = c.decodeTexts(texts...)
	}
	if err != nil {
		return c.refuse(err)
	}
	return nil
}

// response returns an error or a notice for the client. One that its encoding cannot hold gives way to word of that.
func (c *connection) response(report *pgerr.Error) *pgproto3.ErrorResponse {
	r := errorResponse(report)
	err := c.encodeTexts(&r.Message, &r.Detail, &r.Hint, &r.Where, &r.InternalQuery,
		&r.SchemaName, &r.TableName, &r.ColumnName, &r.DataTypeName, &r.ConstraintName)
	if err != nil {
		return errorResponse(pgerr.Notice(report.Severity, pgerr.UntranslatableCharacter, "%s", err))
	}
	return r
}
