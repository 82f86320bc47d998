// Package demo loads sensor readings with gaps, on which to try FILL.
package demo

import (
	_ "embed"
	"io"

	"qserver/internal/engine"
	"qserver/internal/pgerr"
	"qserver/internal/vector"
)

//go:embed readings.sql
var createReadings string

// Load creates the table "readings", unless there is one already.
func Load(database *engine.Engine) error {
	session, err := database.Connect(map[string]string{"user": engine.Superuser, "database": engine.DefaultDatabase}, silentClient{})
	if err != nil {
		return err
	}
	defer session.Close()
	return session.Query(createReadings)
}

// silentClient drops whatever a statement reports.
type silentClient struct{}

func (silentClient) Notice(*pgerr.Error)                       {}
func (silentClient) StartRows([]engine.Column) error           { return nil }
func (silentClient) Rows([]engine.Column, *vector.Batch) error { return nil }
func (silentClient) Complete(string) error                     { return nil }

func (silentClient) CopyIn(engine.CopyFormat) (io.Reader, error) {
	return nil, pgerr.Unsupported("COPY FROM STDIN without a client")
}

func (silentClient) CopyOut(engine.CopyFormat) (io.WriteCloser, error) {
	return nil, pgerr.Unsupported("COPY TO STDOUT without a client")
}
