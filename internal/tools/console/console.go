// Package console is the client of "qserver query": it reads scripts, and prints their results and errors.
package console

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/rivo/uniseg"

	"qserver/internal/engine"
	"qserver/internal/pgerr"
	"qserver/internal/terminal"
	"qserver/internal/tools/local"
	"qserver/internal/vector"
)

// Options says what to run SQL on, and where its results go.
type Options struct {
	Engine   engine.Config
	Database string
	Format   Format
	// In is the script if there are no other, and otherwise the data of COPY FROM STDIN.
	In io.Reader
	// Out gets results, and Notices the messages that end no statement.
	Out, Notices io.Writer
}

// Run runs each statement of some scripts on its own, as psql does those of a file, and stops at the first that fails.
func Run(ctx context.Context, options Options, scripts []string) (err error) {
	guard := terminal.Guard
	if options.Format == JSON || options.Format == JSONLines {
		guard = terminal.GuardJSON
	}
	c := &client{Options: options, out: bufio.NewWriterSize(guard(options.Out), 64<<10)}
	if c.session, err = local.Open(ctx, options.Engine, options.Database, c); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, c.session.Close()) }()
	c.In = interruptible(ctx, c.In)
	if len(scripts) == 0 {
		c.inline = newScript(c.In)
		err = c.run(c.inline)
	}
	for _, text := range scripts {
		if err == nil {
			err = c.run(newScript(strings.NewReader(text)))
		}
	}
	if err == nil && c.session.Status() != engine.Idle {
		return pgerr.New(pgerr.ActiveSQLTransaction, "a transaction was left open, and has been rolled back").
			WithHint("End it with COMMIT or ROLLBACK.")
	}
	return err
}

// interruptible returns a reader that stops waiting when ctx ends.
func interruptible(ctx context.Context, in io.Reader) io.Reader {
	return local.ReaderFunc(func(p []byte) (int, error) {
		var (
			// The read may outlast this call, and p must not.
			buffer = make([]byte, len(p))
			n      int
			done   = make(chan error, 1)
		)
		go func() {
			var err error
			n, err = in.Read(buffer)
			done <- err
		}()
		select {
		case err := <-done:
			return copy(p, buffer[:n]), err
		case <-ctx.Done():
			return 0, local.ErrInterrupted
		}
	})
}

// client implements engine.Client.
type client struct {
	Options
	session *local.Session
	out     *bufio.Writer
	// inline is the script that has COPY's data in it, or nil. finishCopy moves it past that.
	inline     *script
	finishCopy func() error
	// result prints the running statement's rows, if it has any. copiesOut says that it is a COPY TO STDOUT.
	result    printer
	copiesOut bool
}

func (c *client) run(statements *script) error {
	for {
		next, err := statements.next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		c.result, c.copiesOut, c.finishCopy = nil, false, nil
		if err == nil {
			err = c.session.Query(next.sql)
		}
		if err == nil && c.finishCopy != nil {
			err = c.finishCopy()
		}
		if unflushed := c.out.Flush(); unflushed != nil {
			return unflushed
		}
		if err != nil {
			return &failure{cause: pgerr.From(err), statement: next, inScript: statements == c.inline}
		}
	}
}

func (c *client) Notice(notice *pgerr.Error) { local.PrintNotice(c.Notices, notice) }

func (c *client) StartRows(columns []engine.Column) (err error) {
	c.result, err = c.Format.newPrinter(c.out, columns, c.session.Env())
	return err
}

func (c *client) Rows(_ []engine.Column, batch *vector.Batch) error { return c.result.Write(batch) }

// Complete shows a tag only among tables, so that the other formats hold nothing but data.
func (c *client) Complete(tag string) (err error) {
	if c.result != nil {
		return c.result.Finish()
	}
	if c.Format == Table && !c.copiesOut && tag != "" {
		_, err = fmt.Fprintln(c.out, tag)
	}
	return err
}

func (c *client) CopyIn(format engine.CopyFormat) (data io.Reader, _ error) {
	switch {
	case c.inline == nil:
		return c.In, nil
	case format.Binary:
		return nil, pgerr.Unsupported("binary COPY data within a script").WithHint("Give the statement as an argument.")
	}
	data, c.finishCopy = c.inline.copyData()
	return data, nil
}

func (c *client) CopyOut(engine.CopyFormat) (io.WriteCloser, error) {
	c.copiesOut = true
	return local.Flushing{Writer: c.out}, nil
}

// failure is a statement's error, with its place in the script.
type failure struct {
	cause *pgerr.Error
	statement
	inScript bool
}

func (f *failure) Unwrap() error { return f.cause }

func (f *failure) Error() string {
	text := fmt.Sprintf("%s (SQLSTATE %s)", f.cause.Message, f.cause.Code)
	switch {
	case f.cause.Position > 0:
		return text + "\n" + f.pointer()
	case f.inScript:
		return fmt.Sprintf("line %d: %s", f.line, text)
	}
	return text
}

// pointer shows the part of a line in which the error is, with a mark beneath.
func (f *failure) pointer() string {
	const reach = 60
	characters := []rune(strings.NewReplacer("\t", " ", "\r", " ").Replace(f.sql))
	at := min(f.cause.Position-1, len(characters))
	before := string(characters[:at])
	start, end := at, at
	for start > max(at-reach, 0) && characters[start-1] != '\n' {
		start--
	}
	for end < min(at+reach, len(characters)) && characters[end] != '\n' {
		end++
	}
	lead := fmt.Sprintf("LINE %d: %s", f.line+strings.Count(before, "\n"), terminal.Line(string(characters[start:at])))
	return lead + terminal.Line(string(characters[at:end])) + "\n" + strings.Repeat(" ", uniseg.StringWidth(lead)) + "^"
}
