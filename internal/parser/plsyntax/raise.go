package plsyntax

import (
	"strings"

	"qserver/internal/pgerr"
)

var severities = map[string]pgerr.Severity{
	"debug": pgerr.SeverityDebug, "log": pgerr.SeverityLog, "info": pgerr.SeverityInfo,
	"notice": pgerr.SeverityNotice, "warning": pgerr.SeverityWarning, "exception": pgerr.SeverityError,
}

func (r *reader) raise(place Place) *Raise {
	raise := &Raise{Place: place, Severity: pgerr.SeverityError}
	if r.take(";") {
		return raise
	}
	if severity, found := severities[r.peek().key]; found {
		raise.Severity = severity
		r.next()
	}
	switch {
	case r.sees("using"):
	case r.peek().kind == stringConstant:
		raise.Format = splitFormat(r.constant(stringConstant).GetSval().GetSval())
		if r.take(",") {
			raise.Arguments, _ = r.expressions("using", ";")
			r.position--
		}
	case r.take("sqlstate"):
		raise.Code = r.sqlState()
		raise.Condition = string(raise.Code)
	default:
		raise.Condition = r.name().name
		raise.Code = r.condition(raise.Condition)[0]
	}
	if r.take("using") {
		raise.Options = r.raiseOptions()
	} else {
		r.expect(";")
	}
	switch wanted := max(len(raise.Format)-1, 0); {
	case len(raise.Arguments) < wanted:
		r.fail(pgerr.New(pgerr.SyntaxError, "too few parameters specified for RAISE"))
	case len(raise.Arguments) > wanted:
		r.fail(pgerr.New(pgerr.SyntaxError, "too many parameters specified for RAISE"))
	}
	return raise
}

// splitFormat cuts a format at each % that is not doubled.
func splitFormat(format string) []string {
	// No string has a NUL, so that can stand for a doubled one meanwhile.
	texts := strings.Split(strings.ReplaceAll(format, "%%", "\x00"), "%")
	for i, text := range texts {
		texts[i] = strings.ReplaceAll(text, "\x00", "%")
	}
	return texts
}

func (r *reader) raiseOptions() (options []RaiseOption) {
	for ended := ","; ended == ","; {
		name := r.next()
		if !name.is("errcode", "message", "detail", "hint", "column", "constraint", "datatype", "table", "schema") {
			r.failNear(name, "unrecognized RAISE statement option")
		}
		if !r.takeAssignmentSign() {
			r.failNear(r.peek(), `syntax error, expected "="`)
		}
		option := RaiseOption{Name: strings.ToUpper(name.key)}
		option.Value, ended = r.expression(",", ";")
		options = append(options, option)
	}
	return options
}

func (r *reader) assert(place Place) *Assert {
	condition, ended := r.expression(",", ";")
	assert := &Assert{Place: place, Condition: condition}
	if ended == "," {
		assert.Message, _ = r.expression(";")
	}
	return assert
}

var (
	currentItems = []string{"row_count", "pg_routine_oid", "pg_context"}
	stackedItems = []string{
		"returned_sqlstate", "column_name", "constraint_name", "pg_datatype_name", "message_text", "table_name",
		"schema_name", "pg_exception_detail", "pg_exception_hint", "pg_exception_context", "pg_context",
	}
)

func (r *reader) getDiagnostics(place Place, first token) *GetDiagnostics {
	get := &GetDiagnostics{Place: place, IsStacked: r.take("stacked")}
	area, allowed := "STACKED", stackedItems
	if get.Kind = "GET STACKED DIAGNOSTICS"; !get.IsStacked {
		r.take("current")
		get.Kind, area, allowed = "GET DIAGNOSTICS", "CURRENT", currentItems
	}
	r.expect("diagnostics")
	for more := true; more; more = r.take(",") {
		target := r.scalarTarget()
		if !r.takeAssignmentSign() {
			r.unexpected(r.peek())
		}
		item := r.next()
		name := strings.ToUpper(item.key)
		switch {
		case !item.is(currentItems...) && !item.is(stackedItems...):
			r.failNear(item, "unrecognized GET DIAGNOSTICS item")
		case !item.is(allowed...):
			r.failAt(first.start, pgerr.SyntaxError, "diagnostics item %s is not allowed in GET %s DIAGNOSTICS",
				name, area)
		}
		get.Items = append(get.Items, Diagnostic{target, name})
	}
	r.expect(";")
	return get
}

// ExtraCheck returns the severity that plpgsql.extra_errors and plpgsql.extra_warnings give to one of the optional
// checks, or "" if it is not made.
func ExtraCheck(name string, setting func(name string) string) pgerr.Severity {
	lists := func(checks string) bool {
		if checks == "none" {
			return false
		}
		for check := range strings.SplitSeq(strings.ToLower(checks), ",") {
			if check = strings.TrimSpace(check); check == name || check == "all" {
				return true
			}
		}
		return false
	}
	switch {
	case lists(setting("plpgsql.extra_errors")):
		return pgerr.SeverityError
	case lists(setting("plpgsql.extra_warnings")):
		return pgerr.SeverityWarning
	}
	return ""
}
