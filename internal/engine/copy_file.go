package engine

import (
	"errors"
	"io"
	"strings"
	"syscall"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/parser"
	"qserver/internal/pgerr"
)

// checkCopyFile comes before all else, as in PostgreSQL.
func (s *Session) checkCopyFile(parsed *parser.Statement, statement *pg.CopyStmt) error {
	if statement.Filename == "" && !statement.IsProgram && !parsed.CopyHasString() {
		return nil
	}
	const hint = `Anyone can COPY to stdout or from stdin. psql's \copy command also works for anyone.`
	action := "to a file"
	if statement.IsProgram {
		action = "to or from an external program"
	} else if statement.IsFrom {
		action = "from a file"
	}
	switch {
	case !s.rights().Superuser:
		return pgerr.New(pgerr.InsufficientPrivilege, "permission denied to COPY %s", action).
			WithDetail("Only superusers may COPY %s.", action).WithHint(hint)
	case statement.IsProgram:
		return pgerr.Unsupported("COPY with a program on the server").WithHint(`Use COPY FROM STDIN or COPY TO STDOUT, as psql's \copy does.`)
	}
	if err := s.engine.files.Check(); err != nil {
		off := pgerr.From(err)
		return off.WithHint(`%s psql's \copy command works without it.`, off.Hint)
	}
	if statement.Filename == "" {
		return pgerr.New(pgerr.UndefinedFile, `could not open file "": No such file or directory`)
	}
	return nil
}

// copyTarget is where the bytes of COPY TO go.
type copyTarget interface {
	io.Writer
	// Publish ends a COPY that has succeeded, and Discard ends any.
	Publish() error
	Discard()
}

type clientTarget struct{ io.WriteCloser }

func (c clientTarget) Publish() error { return c.Close() }

func (clientTarget) Discard() {}

func (s *Session) copyToClient(format CopyFormat) (copyTarget, error) {
	s.sendNotices()
	out, err := s.client.CopyOut(format)
	return clientTarget{out}, err
}

// replaceFile begins the file of COPY TO in one of PostgreSQL's formats.
func (s *Session) replaceFile(name string) (copyTarget, error) {
	file, err := s.engine.files.Replace(name)
	if err != nil {
		return nil, openFailure(err, name, "writing")
	}
	return file, nil
}

// openFailure gives an error of the system PostgreSQL's wording.
func openFailure(err error, name, purpose string) error {
	errno, isSystems := errors.AsType[syscall.Errno](err)
	if !isSystems {
		return err
	}
	cause := errno.Error()
	failure := pgerr.New(pgerr.From(err).Code, `could not open file "%s" for %s: %s`, name, purpose, strings.ToUpper(cause[:1])+cause[1:])
	if errno != syscall.ENOENT && errno != syscall.EACCES {
		return failure
	}
	return failure.WithHint(`COPY names a file on the server. You may want a client-side facility such as psql's \copy.`)
}
