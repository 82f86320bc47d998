package hstore

import "qserver/internal/types/jsontext"

// AppendJSON appends the map as an object of strings. If isLoose, t, f and numbers are not written as strings.
func (m Map) AppendJSON(dst []byte, isLoose bool) []byte {
	dst = append(dst, '{')
	for i := range m.Len() {
		if i > 0 {
			dst = append(dst, ", "...)
		}
		pair := m.At(i)
		dst = append(jsontext.AppendString(dst, pair.Key), ": "...)
		switch {
		case pair.IsNull:
			dst = append(dst, "null"...)
		case isLoose && pair.Value == "t":
			dst = append(dst, "true"...)
		case isLoose && pair.Value == "f":
			dst = append(dst, "false"...)
		case isLoose && isNumber(pair.Value):
			dst = append(dst, pair.Value...)
		default:
			dst = jsontext.AppendString(dst, pair.Value)
		}
	}
	return append(dst, '}')
}

func isNumber(text string) bool {
	if text == "" {
		return false
	}
	end, valid := jsontext.ScanNumber(text, 0)
	return valid && end == len(text)
}
