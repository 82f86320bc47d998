package general

import (
	"cmp"

	"qserver/internal/function"
	"qserver/internal/pgerr"
	"qserver/internal/types"
)

// registerImages adds what depends on how values are held: *= and its like, which tell 1.0 from 1.00, and
// pg_column_size.
func registerImages(r *function.Registry) {
	for op := types.Equal; op <= types.GreaterOrEqual; op++ {
		r.Operator("*"+op.String(), types.Bool,
			function.PerRow(func(call *function.Call, args []types.Value) (types.Value, error) {
				order, err := compareImages(op, call.Args[0].Fields, call.Args[1].Fields, args)
				return types.BoolValue(op.Holds(order)), err
			}), types.Record, types.Record)
	}
	r.Func("pg_column_size", types.Int4, function.PerRow(columnSize), types.Any).Stable()
}

func compareImages(op types.CompareOp, leftFields, rightFields []types.Field, records []types.Value) (int, error) {
	left, right := types.DecodeRecord(nil, records[0]), types.DecodeRecord(nil, records[1])
	for i := range min(len(left), len(right)) {
		t, a, b := leftFields[i].Type, left[i], right[i]
		switch other := rightFields[i].Type; {
		case !t.Is(other):
			return 0, pgerr.New(pgerr.DatatypeMismatch,
				"cannot compare dissimilar column types %s and %s at record column %d", t, other, i+1)
		case a == b:
		case a.Null || b.Null:
			return int(function.Bit(a.Null) - function.Bit(b.Null)), nil
		case op == types.Equal || op == types.NotEqual:
			return 1, nil
		case t.IsInteger() || t.Is(types.Bool) || t.Category == types.CategoryString || t.Is(types.Bytea):
			return cmp.Or(cmp.Compare(uint64(a.Word), uint64(b.Word)), cmp.Compare(a.Bytes, b.Bytes)), nil
		default:
			return 0, pgerr.Unsupported("ordering values of type %s by their binary image", t)
		}
	}
	if len(left) != len(right) {
		return 0, pgerr.New(pgerr.DatatypeMismatch, "cannot compare record types with different numbers of columns")
	}
	return 0, nil
}

// columnSize counts a value of varying length as its binary format and a length word.
func columnSize(call *function.Call, args []types.Value) (types.Value, error) {
	const lengthWord = 4
	t := call.Args[0]
	if t.Length > 0 {
		return types.IntValue(int64(t.Length)), nil
	}
	return types.IntValue(int64(lengthWord + len(t.AppendBinary(nil, args[0], call.Env)))), nil
}
