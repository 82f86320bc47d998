package copying

import (
	"slices"
	"strings"

	pg "github.com/pganalyze/pg_query_go/v6"

	"qserver/internal/engine/names"
	"qserver/internal/engine/option"
	"qserver/internal/fileformat/export"
	"qserver/internal/fileformat/pgcopy"
	"qserver/internal/pgerr"
	"qserver/internal/types/charset"
)

// copyOptions are the options of a COPY statement.
type copyOptions struct {
	pgcopy.Options
	isFrom bool
	// logSkipped asks for a notice about each row that is skipped.
	logSkipped bool
	// forced has each option that lists columns.
	forced []option.Option

	// isParquet says that the format is none of PostgreSQL's, and has only the options below.
	isParquet   bool
	partitionBy []string
	compression export.Compression
}

// copyOption says where an option may be used, and reads it.
type copyOption struct {
	csvOnly, notBinary, parquetOnly bool
	// only is the one direction that takes the option, if the other does not.
	only string
	read func(*copyOptions, option.Option) error
}

var copyOptionTable = map[string]copyOption{
	"format":         {read: func(*copyOptions, option.Option) error { return nil }},
	"delimiter":      {notBinary: true, read: readByte(func(o *copyOptions) *byte { return &o.Delimiter })},
	"quote":          {csvOnly: true, read: readByte(func(o *copyOptions) *byte { return &o.Quote })},
	"escape":         {csvOnly: true, read: readByte(func(o *copyOptions) *byte { return &o.Escape })},
	"null":           {notBinary: true, read: (*copyOptions).readNull},
	"default":        {notBinary: true, only: "FROM", read: (*copyOptions).readDefault},
	"header":         {read: (*copyOptions).readHeader},
	"encoding":       {read: (*copyOptions).readEncoding},
	"freeze":         {read: (*copyOptions).readFreeze},
	"on_error":       {read: (*copyOptions).readOnError},
	"log_verbosity":  {read: (*copyOptions).readVerbosity},
	"force_quote":    {csvOnly: true, only: "TO", read: (*copyOptions).readColumns},
	"force_not_null": {csvOnly: true, only: "FROM", read: (*copyOptions).readColumns},
	"partition_by":   {parquetOnly: true, only: "TO", read: (*copyOptions).readPartitionBy},
	"compression":    {parquetOnly: true, only: "TO", read: (*copyOptions).readCompression},
	"force_null":     {csvOnly: true, only: "FROM", read: (*copyOptions).readColumns},
}

func readCopyOptions(node *pg.CopyStmt, clientEncoding *charset.Encoding) (*copyOptions, error) {
	list, given := option.List(node.Options), map[string]bool{}
	o := &copyOptions{
		Options: pgcopy.DefaultOptions(pgcopy.Text), isFrom: node.IsFrom, compression: export.DefaultCompression,
	}
	for _, each := range list {
		if _, known := copyOptionTable[each.Defname]; !known {
			return nil, each.Fail(pgerr.SyntaxError, `option "%s" not recognized`, each.Defname)
		}
		if given[each.Defname] {
			return nil, each.Fail(pgerr.SyntaxError, "conflicting or redundant options")
		}
		given[each.Defname] = true
		if each.Defname == "format" {
			if err := o.readFormat(each); err != nil {
				return nil, err
			}
		}
	}
	for _, each := range list {
		if err := o.read(each); err != nil {
			return nil, err
		}
	}
	if !given["encoding"] || o.Format == pgcopy.Binary {
		o.Encoding = clientEncoding
	}
	if !given["escape"] {
		o.Escape = o.Quote
	}
	return o, o.Validate()
}

func (o *copyOptions) read(each option.Option) error {
	rules, name := copyOptionTable[each.Defname], strings.ToUpper(each.Defname)
	switch {
	case rules.parquetOnly && !o.isParquet:
		// To PostgreSQL these are unknown.
		return each.Fail(pgerr.SyntaxError, `option "%s" not recognized`, each.Defname).
			WithHint("It requires FORMAT parquet.")
	case o.isParquet && !rules.parquetOnly && each.Defname != "format":
		return each.Fail(pgerr.SyntaxError, "cannot specify %s with FORMAT parquet", name)
	case rules.notBinary && o.Format == pgcopy.Binary:
		return pgerr.New(pgerr.SyntaxError, "cannot specify %s in BINARY mode", name)
	case rules.csvOnly && o.Format != pgcopy.CSV:
		return pgerr.New(pgerr.FeatureNotSupported, "COPY %s requires CSV mode", name)
	case rules.only != "" && rules.only != o.direction():
		return o.wrongDirection(each)
	}
	return rules.read(o, each)
}

func (o *copyOptions) direction() string {
	if o.isFrom {
		return "FROM"
	}
	return "TO"
}

func (o *copyOptions) wrongDirection(each option.Option) *pgerr.Error {
	code := pgerr.InvalidParameterValue
	if each.Defname == "force_quote" || each.Defname == "default" {
		code = pgerr.FeatureNotSupported
	}
	return pgerr.New(code, "COPY %s cannot be used with COPY %s", strings.ToUpper(each.Defname), o.direction())
}

func (o *copyOptions) readFormat(each option.Option) error {
	name, err := each.Text()
	if err != nil {
		return err
	}
	o.isParquet = strings.EqualFold(name, "parquet")
	if o.isParquet {
		return nil
	}
	format, found := map[string]pgcopy.Format{"text": pgcopy.Text, "csv": pgcopy.CSV, "binary": pgcopy.Binary}[name]
	if !found {
		return each.Fail(pgerr.InvalidParameterValue, `COPY format "%s" not recognized`, name)
	}
	o.Options = pgcopy.DefaultOptions(format)
	return nil
}

func readByte(field func(*copyOptions) *byte) func(*copyOptions, option.Option) error {
	return func(o *copyOptions, each option.Option) error {
		text, err := each.Text()
		if err != nil {
			return err
		}
		if len(text) != 1 {
			return pgerr.New(pgerr.FeatureNotSupported, "COPY %s must be a single one-byte character", each.Defname)
		}
		*field(o) = text[0]
		return nil
	}
}

func (o *copyOptions) readNull(each option.Option) (err error) {
	o.Null, err = each.Text()
	return err
}

func (o *copyOptions) readDefault(each option.Option) error {
	marker, err := each.Text()
	o.Default = &marker
	return err
}

func (o *copyOptions) readHeader(each option.Option) error {
	text, _ := each.Text()
	switch wanted, err := each.Bool(); {
	case strings.EqualFold(text, "match") && !o.isFrom:
		return pgerr.New(pgerr.FeatureNotSupported, `cannot use "%s" with HEADER in COPY TO`, text)
	case strings.EqualFold(text, "match"):
		o.Header = pgcopy.MatchHeader
	case err != nil:
		return pgerr.New(pgerr.SyntaxError, `header requires a Boolean value or "match"`)
	case wanted:
		o.Header = pgcopy.WithHeader
	}
	if o.Header != pgcopy.NoHeader && o.Format == pgcopy.Binary {
		return pgerr.New(pgerr.FeatureNotSupported, "cannot specify HEADER in BINARY mode")
	}
	return nil
}

func (o *copyOptions) readEncoding(each option.Option) error {
	spelling, err := each.Text()
	if err != nil {
		return err
	}
	switch encoding := charset.Named(spelling); {
	case encoding == nil:
		return each.Fail(pgerr.InvalidParameterValue, `argument to option "encoding" must be a valid encoding name`)
	case !encoding.IsSupported():
		return pgerr.Unsupported("encoding %s", encoding.Name)
	case encoding.IsSingleByte():
		o.Encoding = encoding
	}
	return nil
}

// readFreeze only checks the option, which tunes PostgreSQL's own storage.
func (o *copyOptions) readFreeze(each option.Option) error {
	wanted, err := each.Bool()
	if wanted && !o.isFrom {
		return o.wrongDirection(each)
	}
	return err
}

// isSecond reads an option that has two values, and reports whether it is the second.
func isSecond(each option.Option, first, second string) (bool, error) {
	text, err := each.Text()
	if err == nil && !strings.EqualFold(text, first) && !strings.EqualFold(text, second) {
		err = each.Fail(pgerr.InvalidParameterValue, `COPY %s "%s" not recognized`, strings.ToUpper(each.Defname), text)
	}
	return strings.EqualFold(text, second), err
}

func (o *copyOptions) readOnError(each option.Option) (err error) {
	if !o.isFrom {
		return o.wrongDirection(each).At(each.Location)
	}
	o.SkipBadRows, err = isSecond(each, "stop", "ignore")
	if o.SkipBadRows && o.Format == pgcopy.Binary {
		return pgerr.New(pgerr.SyntaxError, "only ON_ERROR STOP is allowed in BINARY mode")
	}
	return err
}

func (o *copyOptions) readVerbosity(each option.Option) (err error) {
	o.logSkipped, err = isSecond(each, "default", "verbose")
	return err
}

func (o *copyOptions) readColumns(each option.Option) error {
	if each.Arg.GetList() == nil && each.Arg.GetAStar() == nil {
		return each.Fail(pgerr.InvalidParameterValue, `argument to option "%s" must be a list of column names`,
			each.Defname)
	}
	o.forced = append(o.forced, each)
	return nil
}

func (o *copyOptions) readPartitionBy(each option.Option) error {
	items := each.Arg.GetList().GetItems()
	if each.Arg.GetString_() != nil {
		items = []*pg.Node{each.Arg}
	}
	o.partitionBy = names.Strings(items)
	if len(items) == 0 {
		return each.Fail(pgerr.InvalidParameterValue, `argument to option "%s" must be a list of column names`,
			each.Defname)
	}
	return nil
}

func (o *copyOptions) readCompression(each option.Option) error {
	name, err := each.Text()
	if err != nil {
		return err
	}
	var found bool
	if o.compression, found = export.CompressionByName(name); !found {
		return each.Fail(pgerr.InvalidParameterValue, `COPY COMPRESSION "%s" not recognized`, name).
			WithHint("Give snappy, zstd, gzip or none.")
	}
	return nil
}

// force marks the columns that the FORCE options name. checkName fails for one that the source lacks altogether.
func (o *copyOptions) force(columns []pgcopy.Column, checkNames func([]string) error) error {
	for _, each := range o.forced {
		listed := names.Strings(each.Arg.GetList().GetItems())
		if err := checkNames(listed); err != nil {
			return err
		}
		for _, name := range listed {
			if !slices.ContainsFunc(columns, func(c pgcopy.Column) bool { return c.Name == name }) {
				return pgerr.New(pgerr.InvalidColumnReference, `%s column "%s" not referenced by COPY`,
					strings.ToUpper(each.Defname), name)
			}
		}
		for i := range columns {
			if c := &columns[i]; each.Arg.GetAStar() != nil || slices.Contains(listed, c.Name) {
				*map[string]*bool{
					"force_quote": &c.ForceQuote, "force_not_null": &c.ForceNotNull, "force_null": &c.ForceNull,
				}[each.Defname] = true
			}
		}
	}
	return nil
}
