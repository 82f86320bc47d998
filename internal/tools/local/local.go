// Package local runs SQL with no server, for the commands that have the data folder to themselves.
package local

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"qserver/internal/engine"
	"qserver/internal/pgerr"
	"qserver/internal/terminal"
	"qserver/internal/vector"
)

// Session is the superuser's session on an engine of its own.
type Session struct {
	*engine.Session
	engine *engine.Engine
	// temporary is the data folder, if it is to be removed.
	temporary string
	stopWatch func() bool
}

// ErrInterrupted is how each statement fails once the context of Open has ended.
var ErrInterrupted = pgerr.New(pgerr.AdminShutdown, "interrupted")

// Open opens a data folder, or a temporary one if the config names none. An empty database is the default one.
func Open(ctx context.Context, config engine.Config, database string, client engine.Client) (_ *Session, err error) {
	s := &Session{}
	defer func() {
		if err != nil {
			err = errors.Join(err, s.Close())
		}
	}()
	if config.DataDir == "" {
		if s.temporary, err = os.MkdirTemp("", "qserver-"); err != nil {
			return nil, err
		}
		config.DataDir, config.Temporary = s.temporary, true
	}
	if s.engine, err = engine.Open(config); err != nil {
		return nil, err
	}
	parameters := map[string]string{"user": engine.Superuser, "database": cmp.Or(database, engine.DefaultDatabase)}
	if s.Session, err = s.engine.Connect(parameters, client); err != nil {
		return nil, err
	}
	s.stopWatch = context.AfterFunc(ctx, func() { s.Terminate(ErrInterrupted) })
	return s, nil
}

// Close rolls back what is unfinished, and closes the folder.
func (s *Session) Close() (err error) {
	if s.Session != nil {
		s.stopWatch()
		s.Session.Close()
	}
	if s.engine != nil {
		err = s.engine.Close()
	}
	if s.temporary != "" {
		err = errors.Join(err, os.RemoveAll(s.temporary))
	}
	return err
}

// Describe returns an error's text, with the detail, hint and context that it has on lines of their own.
// It is safe to print, whatever data it quotes.
func Describe(err error) string {
	lines := []string{err.Error()}
	if e, ok := errors.AsType[*pgerr.Error](err); ok {
		for _, field := range [][2]string{{"DETAIL", e.Detail}, {"HINT", e.Hint}, {"CONTEXT", e.Context}} {
			if field[1] != "" {
				lines = append(lines, field[0]+":  "+field[1])
			}
		}
	}
	return terminal.Lines(strings.Join(lines, "\n"))
}

// PrintNotice prints a notice as psql does.
func PrintNotice(out io.Writer, notice *pgerr.Error) {
	fmt.Fprintf(out, "%s:  %s\n", notice.Severity, Describe(notice))
}

// Silent is the client that drops whatever a statement reports. Others embed it for what they have no use for.
type Silent struct{}

func (Silent) Notice(*pgerr.Error)                       {}
func (Silent) StartRows([]engine.Column) error           { return nil }
func (Silent) Rows([]engine.Column, *vector.Batch) error { return nil }
func (Silent) Complete(string) error                     { return nil }

func (Silent) CopyIn(engine.CopyFormat) (io.Reader, error) {
	return nil, pgerr.Unsupported("COPY FROM STDIN without a client")
}

func (Silent) CopyOut(engine.CopyFormat) (io.WriteCloser, error) {
	return nil, pgerr.Unsupported("COPY TO STDOUT without a client")
}

// Flushing takes the data of COPY TO. Closing it leaves the stream beneath open.
type Flushing struct{ *bufio.Writer }

func (f Flushing) Close() error { return f.Flush() }

// ReaderFunc is a function as an io.Reader.
type ReaderFunc func([]byte) (int, error)

func (f ReaderFunc) Read(p []byte) (int, error) { return f(p) }
