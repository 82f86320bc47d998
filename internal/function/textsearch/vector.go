package textsearch

import (
	"slices"

	"qserver/internal/function"
	"qserver/internal/lists"
	"qserver/internal/pgerr"
	"qserver/internal/types"
	"qserver/internal/types/lexeme"
)

func registerVectors(r *function.Registry) {
	r.Func("length", types.Int4, function.Total1(func(v string) int64 {
		return int64(lexeme.Vector(v).Len())
	}), tsVector)
	r.Operator("||", tsVector, takingApart(concatenate), tsVector, tsVector)
	r.Func("strip", tsVector, takingApart(func(args []types.Value) (types.Value, error) {
		return edited(args[0], func(e *lexeme.Entry) bool { e.Positions = nil; return true })
	}), tsVector)
	r.Func("setweight", tsVector, takingApart(setWeight), tsVector, types.Char)
	r.Func("setweight", tsVector, takingApart(setWeight), tsVector, types.Char, textArray)
	r.Func("ts_delete", tsVector, takingApart(func(args []types.Value) (types.Value, error) {
		return edited(args[0], func(e *lexeme.Entry) bool { return e.Text != args[1].Bytes })
	}), tsVector, types.Text)
	r.Func("ts_delete", tsVector, takingApart(func(args []types.Value) (types.Value, error) {
		listed := textsIn(args[1])
		return edited(args[0], func(e *lexeme.Entry) bool { return !listed[e.Text] })
	}), tsVector, textArray)
	r.Func("ts_filter", tsVector, takingApart(filterByWeight), tsVector, types.ArrayOf(types.Char))
	r.Func("tsvector_to_array", textArray, takingApart(func(args []types.Value) (types.Value, error) {
		return arrayOf(vectorIn(args[0]).Entries(), func(e lexeme.Entry) types.Value {
			return types.TextValue(e.Text)
		}), nil
	}), tsVector)
	r.Func("array_to_tsvector", tsVector, takingApart(fromArray), textArray)
	r.SetReturning("unnest", types.RecordOf([]types.Field{
		{Name: "lexeme", Type: types.Text}, {Name: "positions", Type: types.ArrayOf(types.Int2)},
		{Name: "weights", Type: textArray},
	}), function.Listed(unnest), tsVector).Named("tsvector")
}

func arrayOf[T any](items []T, convert func(T) types.Value) types.Value {
	return types.ListOf(lists.Map(items, convert)).Value()
}

// edited returns a vector with the entries that edit keeps, as it leaves them.
func edited(v types.Value, edit func(*lexeme.Entry) (keeps bool)) (types.Value, error) {
	var kept []lexeme.Entry
	for _, e := range vectorIn(v).Entries() {
		if edit(&e) {
			kept = append(kept, e)
		}
	}
	return types.TSVectorValue(lexeme.VectorOf(kept))
}

// textsIn leaves out an array's NULLs.
func textsIn(array types.Value) map[string]bool {
	texts := map[string]bool{}
	for _, element := range elementsIn(array) {
		if !element.Null {
			texts[element.Bytes] = true
		}
	}
	return texts
}

// concatenate puts the places of the second vector after the last of the first.
func concatenate(args []types.Value) (types.Value, error) {
	entries, last := vectorIn(args[0]).Entries(), 0
	for _, e := range entries {
		if len(e.Positions) > 0 {
			last = max(last, e.Positions[len(e.Positions)-1].Place())
		}
	}
	for _, e := range vectorIn(args[1]).Entries() {
		// Of the positions that come to share the last place, the first stays.
		i, end := vectorIn(args[0]).Find(e.Text, false)
		isFull := i < end && slices.ContainsFunc(entries[i].Positions, isAtLastPlace)
		shifted := e.Positions[:0]
		for _, p := range e.Positions {
			p = lexeme.At(p.Place()+last, p.Weight())
			if !isFull {
				shifted, isFull = append(shifted, p), isAtLastPlace(p)
			}
		}
		entries = append(entries, lexeme.Entry{Text: e.Text, Positions: shifted})
	}
	return types.TSVectorValue(lexeme.VectorOf(entries))
}

func isAtLastPlace(p lexeme.Position) bool { return p.Place() == lexeme.MaxPlace }

func setWeight(args []types.Value) (types.Value, error) {
	weight, ok := lexeme.WeightOf(byte(args[1].Word))
	if !ok && len(args) == 2 {
		return types.Value{}, pgerr.New(pgerr.InternalError, "unrecognized weight: %d", int8(args[1].Word))
	} else if !ok {
		return types.Value{}, pgerr.New(pgerr.InternalError,
			"unrecognized weight: %s", types.Char.FormatText(args[1], nil))
	}
	var listed map[string]bool
	if len(args) > 2 {
		listed = textsIn(args[2])
	}
	return edited(args[0], func(e *lexeme.Entry) bool {
		for i := 0; i < len(e.Positions) && (listed == nil || listed[e.Text]); i++ {
			e.Positions[i] = lexeme.At(e.Positions[i].Place(), weight)
		}
		return true
	})
}

func filterByWeight(args []types.Value) (types.Value, error) {
	var isWanted [4]bool
	for _, letter := range elementsIn(args[1]) {
		switch weight, ok := lexeme.WeightOf(byte(letter.Word)); {
		case letter.Null:
			return letter, pgerr.New(pgerr.NullValueNotAllowed, "weight array may not contain nulls")
		case !ok:
			return letter, pgerr.New(pgerr.InvalidParameterValue,
				`unrecognized weight: "%s"`, types.Char.FormatText(letter, nil))
		default:
			isWanted[weight] = true
		}
	}
	return edited(args[0], func(e *lexeme.Entry) bool {
		e.Positions = slices.DeleteFunc(e.Positions, func(p lexeme.Position) bool { return !isWanted[p.Weight()] })
		return len(e.Positions) > 0
	})
}

func fromArray(args []types.Value) (types.Value, error) {
	var entries []lexeme.Entry
	for _, element := range elementsIn(args[0]) {
		switch {
		case element.Null:
			return element, pgerr.New(pgerr.NullValueNotAllowed, "lexeme array may not contain nulls")
		case element.Bytes == "":
			return element, pgerr.New(pgerr.ZeroLengthCharacterString, "lexeme array may not contain empty strings")
		}
		entries = append(entries, lexeme.Entry{Text: element.Bytes})
	}
	return types.TSVectorValue(lexeme.VectorOf(entries))
}

func unnest(call *function.Call) function.ListFunc {
	return func(dst, args []types.Value) ([]types.Value, error) {
		v := vectorIn(args[0])
		if err := call.ReserveList(3 * v.Len()); err != nil {
			return nil, err
		}
		for e := range v.All() {
			places, weights := types.Null(), types.Null()
			if len(e.Positions) > 0 {
				places = arrayOf(e.Positions, func(p lexeme.Position) types.Value {
					return types.IntValue(int64(p.Place()))
				})
				weights = arrayOf(e.Positions, func(p lexeme.Position) types.Value {
					return types.TextValue(string(p.Weight().Letter()))
				})
			}
			dst = append(dst, types.TextValue(e.Text), places, weights)
		}
		return dst, nil
	}
}
