package load

import (
	"bufio"
	"context"
	"errors"
	"io"

	"github.com/jackc/pgx/v5/pgconn"

	"qserver/internal/engine"
	"qserver/internal/lists"
	"qserver/internal/pgerr"
	"qserver/internal/tools/local"
	"qserver/internal/tools/mysqldump"
	"qserver/internal/vector"
)

// connection is where tables are: a data folder, or a server.
type connection interface {
	mysqldump.Database
	commit() error
}

// embedded is a session of an engine in this process.
type embedded struct {
	session *local.Session
	client  *client
}

// client holds what goes into and comes out of an embedded session's statement.
type client struct {
	local.Silent
	session *local.Session
	rows    [][]string
	tag     string
	in      io.Reader
	out     io.Writer
	// notices are those given since a file was last read.
	notices []*pgerr.Error
}

func openEmbedded(ctx context.Context, config engine.Config, database string) (*embedded, error) {
	c := &client{}
	session, err := local.Open(ctx, config, database, c)
	c.session = session
	return &embedded{session, c}, err
}

func (c *client) Rows(columns []engine.Column, batch *vector.Batch) error {
	for row := range batch.Rows {
		texts := make([]string, len(columns))
		for i, column := range columns {
			if value := batch.Columns[i].Value(row); !value.Null {
				texts[i] = column.Type.FormatText(value, c.session.Env())
			}
		}
		c.rows = append(c.rows, texts)
	}
	return nil
}

func (c *client) Notice(notice *pgerr.Error) { c.notices = append(c.notices, notice) }

func (c *client) Complete(tag string) error {
	c.tag = tag
	return nil
}

func (c *client) CopyIn(engine.CopyFormat) (io.Reader, error) { return c.in, nil }

func (c *client) CopyOut(engine.CopyFormat) (io.WriteCloser, error) {
	return local.Flushing{Writer: bufio.NewWriterSize(c.out, bufferBytes)}, nil
}

func (e *embedded) Exec(sql string) error {
	e.client.rows = nil
	return e.session.Query(sql)
}

func (e *embedded) Query(sql string) ([][]string, error) {
	err := e.Exec(sql)
	return e.client.rows, err
}

func (e *embedded) Copy(sql string, data io.Reader) error {
	e.client.in = data
	return e.Exec(sql)
}

// count runs a statement that reads a file, and returns the number in its command tag. The client keeps its notices.
func (e *embedded) count(sql string) (int64, error) {
	e.client.notices = nil
	err := e.Exec(sql)
	return pgconn.NewCommandTag(e.client.tag).RowsAffected(), err
}

func (e *embedded) commit() error { return e.Exec("COMMIT") }

// describe returns the columns of a query, and does not run it.
func (e *embedded) describe(sql string) ([]engine.Column, error) {
	if err := e.session.Prepare("", sql, nil); err != nil {
		return nil, err
	}
	description, err := e.session.DescribeStatement("")
	if err != nil {
		return nil, err
	}
	return description.Columns, e.session.Sync()
}

// remote is a connection to a server.
type remote struct {
	ctx  context.Context
	conn *pgconn.PgConn
}

func connect(ctx context.Context, config *pgconn.Config) (*remote, error) {
	config = config.Copy()
	config.RuntimeParams["client_encoding"] = "UTF8"
	conn, err := pgconn.ConnectConfig(ctx, config)
	return &remote{ctx, conn}, err
}

// explain gives the server's errors the form of an embedded engine's.
func (r *remote) explain(err error) error {
	switch sent, fromServer := errors.AsType[*pgconn.PgError](err); {
	case err == nil:
		return nil
	case r.ctx.Err() != nil:
		return local.ErrInterrupted
	case fromServer:
		return &pgerr.Error{
			Severity: pgerr.SeverityError, Code: pgerr.Code(sent.Code),
			Message: sent.Message, Detail: sent.Detail, Hint: sent.Hint, Context: sent.Where,
		}
	}
	return pgerr.New(pgerr.ConnectionFailure, "the connection to the server failed: %w", err)
}

func (r *remote) run(sql string) (*pgconn.Result, error) {
	results, err := r.conn.Exec(r.ctx, sql).ReadAll()
	if err != nil || len(results) == 0 {
		return &pgconn.Result{}, r.explain(err)
	}
	return results[len(results)-1], nil
}

func (r *remote) Exec(sql string) error {
	_, err := r.run(sql)
	return err
}

func (r *remote) Query(sql string) (rows [][]string, _ error) {
	result, err := r.run(sql)
	for _, row := range result.Rows {
		texts := lists.Map(row, func(value []byte) string { return string(value) })
		rows = append(rows, texts)
	}
	return rows, err
}

func (r *remote) Copy(sql string, data io.Reader) error {
	_, err := r.conn.CopyFrom(r.ctx, data, sql)
	return r.explain(err)
}

// commit waits for the answer in spite of an interrupt, since only that says whether the file was loaded.
func (r *remote) commit() error {
	return (&remote{context.WithoutCancel(r.ctx), r.conn}).Exec("COMMIT")
}

// relay sends the data of an embedded COPY TO to a COPY FROM on the server, and counts the rows.
func (r *remote) relay(from *embedded, copyTo, copyFrom string) (rows int64, err error) {
	data, sink := io.Pipe()
	from.client.out = sink
	read := make(chan error, 1)
	go func() {
		var err error
		rows, err = from.count(copyTo)
		read <- err
		sink.CloseWithError(err)
	}()
	err = r.Copy(copyFrom, data)
	select {
	case unread := <-read:
		if unread != nil {
			return 0, unread
		}
	default:
		// The server has refused a row, and the reading fails only for that.
		data.Close()
		<-read
	}
	return rows, err
}
