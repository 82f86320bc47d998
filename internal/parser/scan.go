package parser

import (
	"errors"

	pg "github.com/pganalyze/pg_query_go/v6"
	libpgquery "github.com/pganalyze/pg_query_go/v6/parser"

	"qserver/internal/pgerr"
)

// Scan cuts text into the tokens of PostgreSQL's own scanner, comments among them. An error has its byte offset.
func Scan(text string) ([]*pg.ScanToken, error) {
	if err := pgerr.CheckEncoding(text); err != nil {
		return nil, err
	}
	scanned, err := pg.Scan(text)
	if rejection := new(libpgquery.Error); errors.As(err, &rejection) {
		return nil, classify(rejection).At(int32(byteOffset(text, rejection.Cursorpos)))
	}
	return scanned.GetTokens(), err
}
