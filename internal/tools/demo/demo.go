// Package demo loads sensor readings with gaps, on which to try FILL.
package demo

import (
	_ "embed"

	"qserver/internal/engine"
	"qserver/internal/tools/local"
)

//go:embed readings.sql
var createReadings string

// Load creates the table "readings", unless there is one already.
func Load(database *engine.Engine) error {
	session, err := database.Connect(map[string]string{"user": engine.Superuser, "database": engine.DefaultDatabase},
		local.Silent{})
	if err != nil {
		return err
	}
	defer session.Close()
	return session.Query(createReadings)
}
