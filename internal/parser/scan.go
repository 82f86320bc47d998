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
	scanned, err := pg.Scan(withoutDurations(text))
	if rejection := new(libpgquery.Error); errors.As(err, &rejection) {
		return nil, classify(rejection).At(int32(byteOffset(text, rejection.Cursorpos)))
	}
	return scanned.GetTokens(), err
}

// withoutDurations turns each duration, such as 1h30m, into a number of its length, since the scanner would refuse it.
// Parse decides whether one may stand where it does.
func withoutDurations(text string) string {
	plain := []byte(text)
	source := lexer{text: text}
	for t := source.next(); t.kind != tokenEnd; t = source.next() {
		if t.kind == tokenNumber && wholeDuration.MatchString(lowerASCII(text[t.start:t.end])) {
			for i := t.start; i < t.end; i++ {
				plain[i] = '0'
			}
		}
	}
	return string(plain)
}
