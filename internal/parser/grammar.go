package parser

import (
	"errors"
	"strings"

	pg "github.com/pganalyze/pg_query_go/v6"
	libpgquery "github.com/pganalyze/pg_query_go/v6/parser"
	"google.golang.org/protobuf/proto"

	"qserver/internal/pgerr"
)

// treeDecoder allows for the several messages that one level of SQL becomes.
var treeDecoder = proto.UnmarshalOptions{RecursionLimit: 16 * maxDepth}

// grammarFailure is an error that is not yet placed in the client's text.
type grammarFailure struct {
	err *pgerr.Error
	// offset is the byte of the text that the grammar read, or -1.
	offset int
}

// runGrammar parses plain PostgreSQL whose depth has been checked.
func runGrammar(text string) ([]*pg.RawStmt, *grammarFailure) {
	var tree pg.ParseResult
	encoded, err := libpgquery.ParseToProtobuf(text)
	if err == nil {
		err = treeDecoder.Unmarshal(encoded, &tree)
	}
	var rejection *libpgquery.Error
	switch {
	case err == nil:
		return tree.Stmts, nil
	case !errors.As(err, &rejection):
		return nil, &grammarFailure{pgerr.From(err), -1}
	case strings.HasPrefix(rejection.Message, "memory exhausted"):
		return nil, &grammarFailure{tooDeep(), -1}
	}
	return nil, &grammarFailure{classify(rejection), byteOffset(text, rejection.Cursorpos)}
}

// byteOffset converts a position that counts characters from 1.
func byteOffset(text string, position int) int {
	if position <= 0 {
		return -1
	}
	for offset := range text {
		position--
		if position == 0 {
			return offset
		}
	}
	return len(text)
}

// grammarErrors restores what pg_query drops: the SQLSTATE and the hint. The
// first entry whose phrase is in the message counts.
var grammarErrors = []struct {
	phrase string
	code   pgerr.Code
	hint   string
}{
	// These quote the query, so they must be tried first.
	{" at or near ", pgerr.SyntaxError, ""},
	{
		"unrecognized row security option", pgerr.SyntaxError,
		"Only PERMISSIVE or RESTRICTIVE policies are supported currently.",
	},
	{"unrecognized partitioning strategy", pgerr.InvalidParameterValue, ""},
	{"unrecognized JSON encoding", pgerr.InvalidParameterValue, ""},
	{"unrecognized ", pgerr.SyntaxError, ""},

	{"LIMIT #,# syntax", pgerr.SyntaxError, "Use separate LIMIT and OFFSET clauses."},
	{"missing argument", pgerr.SyntaxError, "Use NONE to denote the missing argument of a unary operator."},
	{"invalid byte sequence for encoding", pgerr.CharacterNotInRepertoire, ""},
	{"for hash partition provided more than once", pgerr.DuplicateObject, ""},
	{"column number must be in range", pgerr.InvalidParameterValue, ""},
	{"precision for type float", pgerr.InvalidParameterValue, ""},
	{"cannot be used as a role name", pgerr.ReservedName, ""},
	{`" is reserved`, pgerr.ReservedName, ""},
	{"frame start", pgerr.WindowingError, ""},
	{"frame end", pgerr.WindowingError, ""},
	{
		"UNENCRYPTED PASSWORD", pgerr.FeatureNotSupported,
		"Remove UNENCRYPTED to store the password in encrypted form instead.",
	},
	{"constraints cannot be marked", pgerr.FeatureNotSupported, ""},
	{" implemented", pgerr.FeatureNotSupported, ""},
	{"no longer", pgerr.FeatureNotSupported, ""},
	{"CONSTRAINT TRIGGER is not supported", pgerr.FeatureNotSupported, ""},
	{"not supported on recursive views", pgerr.FeatureNotSupported, ""},
	{"cannot include schema elements", pgerr.FeatureNotSupported, ""},
	{"only supported for ON DELETE", pgerr.FeatureNotSupported, ""},
	{"aggregates cannot have output arguments", pgerr.FeatureNotSupported, ""},
	{"VARIADIC direct argument", pgerr.FeatureNotSupported, ""},
	{"current database cannot be changed", pgerr.FeatureNotSupported, ""},
	{"supported in JSON_TABLE path", pgerr.FeatureNotSupported, ""},
}

func classify(rejection *libpgquery.Error) *pgerr.Error {
	err := pgerr.New(pgerr.SyntaxError, "%s", rejection.Message)
	if rejection.Message == "invalid Unicode escape" {
		if rejection.Funcname == "str_udeescape" {
			return err.WithHint(`Unicode escapes must be \XXXX or \+XXXXXX.`)
		}
		err.Code = pgerr.InvalidEscapeSequence
		return err.WithHint(`Unicode escapes must be \uXXXX or \UXXXXXXXX.`)
	}
	for _, known := range grammarErrors {
		if strings.Contains(rejection.Message, known.phrase) {
			err.Code, err.Hint = known.code, known.hint
			break
		}
	}
	return err
}

// parseFragment has the grammar read the tokens from first up to end, which
// are part of a lifted clause, after the given keyword. Locations in the
// result index the whole text.
func (l *tokenList) parseFragment(keyword string, first, end int) ([]*pg.RawStmt, error) {
	start := l.at(first).start
	shift := start - int32(len(keyword)+1)
	tree, failure := runGrammar(keyword + " " + l.text[start:l.at(end-1).end])
	if failure != nil {
		return nil, failure.err.At(max(start, int32(failure.offset)+shift))
	}
	relocate(tree[0], func(location int32) int32 { return location + shift })
	return tree, nil
}

// parseExpression returns the expression that the tokens from first up to end spell.
func (l *tokenList) parseExpression(first, end int) (*pg.Node, error) {
	tree, err := l.parseFragment("SELECT", first, end)
	if err != nil {
		return nil, err
	}
	return firstTarget(tree), nil
}

func firstTarget(tree []*pg.RawStmt) *pg.Node {
	return tree[0].Stmt.GetSelectStmt().GetTargetList()[0].GetResTarget().GetVal()
}
