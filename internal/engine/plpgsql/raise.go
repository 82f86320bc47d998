package plpgsql

import (
	"cmp"
	"strings"

	"qserver/internal/function"
	"qserver/internal/parser/plsyntax"
	"qserver/internal/pgerr"
	"qserver/internal/types"
)

func (f *frame) raise(r *plsyntax.Raise) (err error) {
	if r.Condition == "" && r.Format == nil && r.Options == nil {
		if f.explained = f.handled; f.handled == nil {
			return pgerr.New(pgerr.StackedDiagnosticsAccessedWithoutActiveHandler,
				"RAISE without parameters cannot be used outside an exception handler")
		}
		return f.handled
	}
	given := map[string]string{}
	if r.Condition != "" {
		given["ERRCODE"] = r.Condition
	}
	if r.Format != nil {
		if given["MESSAGE"], err = f.format(r); err != nil {
			return err
		}
	}
	for _, option := range r.Options {
		if err := f.raiseOption(option, given); err != nil {
			return err
		}
	}
	raised := &pgerr.Error{
		Code: pgerr.Code(given["ERRCODE"]), Detail: given["DETAIL"], Hint: given["HINT"], Column: given["COLUMN"],
		Constraint: given["CONSTRAINT"], DataType: given["DATATYPE"], Table: given["TABLE"], Schema: given["SCHEMA"],
	}
	if _, hasCode := given["ERRCODE"]; hasCode && !raised.Code.IsWellFormed() {
		codes, err := pgerr.Condition(given["ERRCODE"])
		if err != nil {
			return err
		}
		raised.Code = codes[0]
	}
	if raised.Code == "" || raised.Code == pgerr.SuccessfulCompletion {
		raised.Code = cmp.Or(defaultCodes[r.Severity], pgerr.SuccessfulCompletion)
	}
	var hasMessage bool
	if raised.Message, hasMessage = given["MESSAGE"]; !hasMessage {
		raised.Message = cmp.Or(given["ERRCODE"], string(raised.Code))
	}
	return f.report(raised, r.Severity)
}

var defaultCodes = map[pgerr.Severity]pgerr.Code{
	pgerr.SeverityError: pgerr.RaiseException, pgerr.SeverityWarning: pgerr.Warning,
}

func (f *frame) format(r *plsyntax.Raise) (string, error) {
	var message strings.Builder
	for i, source := range r.Arguments {
		argument, err := f.evaluate(source)
		text := "<NULL>"
		if err == nil && !argument.Null {
			text, err = f.text(argument)
		}
		if err := cmp.Or(err, function.CheckSize(int64(message.Len()+len(text)))); err != nil {
			return "", err
		}
		message.WriteString(r.Format[i])
		message.WriteString(text)
	}
	return message.String() + r.Format[len(r.Arguments)], nil
}

func (f *frame) raiseOption(option plsyntax.RaiseOption, given map[string]string) error {
	value, err := f.evaluate(option.Value)
	switch _, isGiven := given[option.Name]; {
	case err != nil:
		return err
	case value.Null:
		return pgerr.New(pgerr.NullValueNotAllowed, "RAISE statement option cannot be null")
	case isGiven:
		return pgerr.New(pgerr.SyntaxError, "RAISE option already specified: %s", option.Name)
	}
	given[option.Name], err = f.text(value)
	return err
}

// report returns a message as an error, if that is its severity, and otherwise sends it.
func (f *frame) report(message *pgerr.Error, severity pgerr.Severity) error {
	if message.Severity = severity; severity == pgerr.SeverityError {
		return message
	}
	if f.in.runner.Settings.Current().Sends(severity) {
		message.Context = f.in.context(f.depth + 1)
		f.in.runner.Notify(message)
		f.in.session.SendNotices()
	}
	return nil
}

func (f *frame) assert(a *plsyntax.Assert) error {
	if f.view().Values.Text("plpgsql.check_asserts") == "off" {
		return nil
	}
	if holds, err := f.holds(a.Condition); holds || err != nil {
		return err
	}
	text := "assertion failed"
	if a.Message != nil {
		message, err := f.evaluate(a.Message)
		if err == nil && !message.Null {
			text, err = f.text(message)
		}
		if err != nil {
			return err
		}
	}
	return pgerr.New(pgerr.AssertFailure, "%s", text)
}

// extraCheck returns the severity that the settings give to one of the optional checks, or "" if it is not made.
func (f *frame) extraCheck(name string) pgerr.Severity {
	return plsyntax.ExtraCheck(name, f.in.runner.Settings.Current().Text)
}

// checkStrictAssignment is for a row that has more or fewer columns than there are targets.
func (f *frame) checkStrictAssignment() error {
	severity, setting := f.extraCheck("strict_multi_assignment"), "extra_warnings"
	if severity == "" {
		return nil
	}
	if severity == pgerr.SeverityError {
		setting = "extra_errors"
	}
	const mismatch = "number of source and target fields in assignment does not match"
	return f.report(pgerr.New(pgerr.DatatypeMismatch, mismatch).
		WithDetail("strict_multi_assignment check of %s is active.", setting).
		WithHint("Make sure the query returns the exact list of columns."), severity)
}

func (f *frame) getDiagnostics(get *plsyntax.GetDiagnostics) error {
	if get.IsStacked && f.handled == nil {
		return pgerr.New(pgerr.StackedDiagnosticsAccessedWithoutActiveHandler,
			"GET STACKED DIAGNOSTICS cannot be used outside an exception handler")
	}
	for _, entry := range get.Items {
		if err := f.assign(entry.Target, f.diagnostic(entry.Item)); err != nil {
			return err
		}
	}
	return nil
}

func (f *frame) diagnostic(item string) datum {
	text := func(s string) datum { return datum{types.TextValue(s), types.Text} }
	switch item {
	case "ROW_COUNT":
		return datum{types.IntValue(f.rowCount), types.Int8}
	case "PG_ROUTINE_OID":
		return datum{types.IntValue(int64(f.ID)), types.Oid}
	case "PG_CONTEXT":
		return text(f.in.context(f.depth + 1))
	case "PG_EXCEPTION_CONTEXT":
		// The error has the lines of the routines that it has left, and of this one, but not yet of the callers.
		return text(strings.TrimSuffix(f.handled.Context+"\n"+f.in.context(f.depth), "\n"))
	}
	e := f.handled
	return text(map[string]string{
		"RETURNED_SQLSTATE": string(e.Code), "MESSAGE_TEXT": e.Message, "PG_EXCEPTION_DETAIL": e.Detail,
		"PG_EXCEPTION_HINT": e.Hint, "COLUMN_NAME": e.Column, "CONSTRAINT_NAME": e.Constraint,
		"PG_DATATYPE_NAME": e.DataType, "TABLE_NAME": e.Table, "SCHEMA_NAME": e.Schema,
	}[item])
}
