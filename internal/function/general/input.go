package general

import (
	"strings"

	"qserver/internal/function"
	"qserver/internal/pgerr"
	"qserver/internal/types"
)

func registerInputChecks(r *function.Registry) {
	r.Func("pg_input_is_valid", types.Bool, checkInput(func(fault *pgerr.Error) types.Value {
		return types.BoolValue(fault == nil)
	}), types.Text, types.Text).Stable()
	r.Func("pg_typeof", types.RegType, function.PerRow(func(call *function.Call, _ []types.Value) (types.Value, error) {
		return types.IntValue(int64(call.Args[0].DeclaredOID())), nil
	}), types.Any).Stable().OnNulls()
	var fields []types.Field
	for _, name := range []string{"message", "detail", "hint", "sql_error_code"} {
		fields = append(fields, types.Field{Name: name, Type: types.Text})
	}
	r.Func("pg_input_error_info", types.RecordOf(fields), checkInput(describeFault), types.Text, types.Text).
		Stable().Named("value", "type_name")
}

// checkInput reads text as the named type, and reports on the error, which may be nil.
func checkInput(report func(fault *pgerr.Error) types.Value) function.Implementation {
	return func(call *function.Call) function.Kernel {
		var name string
		var t *types.Type
		return function.PerRow(func(_ *function.Call, args []types.Value) (_ types.Value, err error) {
			if t == nil || args[1].Bytes != name {
				name = strings.Clone(args[1].Bytes)
				if t, err = call.Session.TypeNamed(name); err == nil && t.HasDomain() {
					err = pgerr.Unsupported("checking input for a domain")
				}
				if err != nil {
					return types.Value{}, err
				}
			}
			// What qserver cannot read may still be valid, so it gives no verdict.
			if _, err = t.ParseText(args[0].Bytes, call.Env); err == nil || pgerr.Is(err, pgerr.FeatureNotSupported) {
				return report(nil), err
			}
			return report(pgerr.From(err)), nil
		})(call)
	}
}

func describeFault(fault *pgerr.Error) types.Value {
	if fault == nil {
		fault = &pgerr.Error{}
	}
	var fields []types.Value
	for _, text := range []string{fault.Message, fault.Detail, fault.Hint, string(fault.Code)} {
		fields = append(fields, types.Value{Bytes: text, Null: text == ""})
	}
	return types.RecordValue(fields)
}
