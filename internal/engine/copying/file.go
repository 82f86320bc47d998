package copying

import (
	"errors"
	"io"
	"strings"
	"syscall"

	"qserver/internal/pgerr"
)

// checkFileAccess refuses a file or a program that the role may not use. As in PostgreSQL,
// it comes before other checks.
func (c *command) checkFileAccess() error {
	if c.node.Filename == "" && !c.node.IsProgram && !c.parsed.CopyHasString() {
		return nil
	}
	const hint = `Anyone can COPY to stdout or from stdin. psql's \copy command also works for anyone.`
	action := "to a file"
	if c.node.IsProgram {
		action = "to or from an external program"
	} else if c.node.IsFrom {
		action = "from a file"
	}
	switch {
	case !c.session.Rights().Superuser:
		return pgerr.New(pgerr.InsufficientPrivilege, "permission denied to COPY %s", action).
			WithDetail("Only superusers may COPY %s.", action).WithHint(hint)
	case c.node.IsProgram:
		return pgerr.Unsupported("COPY with a program on the server").
			WithHint(`Use COPY FROM STDIN or COPY TO STDOUT, as psql's \copy does.`)
	}
	if err := c.runner.Files.Check(); err != nil {
		off := pgerr.From(err)
		return off.WithHint(`%s psql's \copy command works without it.`, off.Hint)
	}
	if c.node.Filename == "" {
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

func (c *command) copyToClient(format Format) (copyTarget, error) {
	c.session.SendNotices()
	out, err := c.session.CopyOut(format)
	return clientTarget{out}, err
}

// replaceFile begins the file of COPY TO in one of PostgreSQL's formats.
func (c *command) replaceFile(name string) (copyTarget, error) {
	file, err := c.runner.Files.Replace(name)
	if err != nil {
		return nil, openFailure(err, name, "writing")
	}
	return file, nil
}

// openFailure words an operating system's error as PostgreSQL does.
func openFailure(err error, name, purpose string) error {
	errno, isSystems := errors.AsType[syscall.Errno](err)
	if !isSystems {
		return err
	}
	cause := errno.Error()
	failure := pgerr.New(pgerr.From(err).Code, `could not open file "%s" for %s: %s`, name, purpose,
		strings.ToUpper(cause[:1])+cause[1:])
	if errno != syscall.ENOENT && errno != syscall.EACCES {
		return failure
	}
	return failure.
		WithHint(`COPY names a file on the server. You may want a client-side facility such as psql's \copy.`)
}
