package text

import (
	"strings"

	"qserver/internal/function"
	"qserver/internal/pgerr"
	"qserver/internal/types"
	"qserver/internal/types/charset"
)

func registerEncodings(r *function.Registry) {
	r.Func("convert", types.Bytea, function.Row3(convert), types.Bytea, types.Name, types.Name).Stable()
	r.Func("convert_from", types.Text, function.Row2(convertFrom), types.Bytea, types.Name).Stable()
	r.Func("convert_to", types.Bytea, function.Row2(func(text, to string) (string, error) {
		return convert(text, charset.UTF8.Name, to)
	}), types.Text, types.Name).Stable()
	r.Func("length", types.Int4, function.Row2(encodedLength), types.Bytea, types.Name).Stable()
}

// findEncoding returns a supported encoding. role words the error.
func findEncoding(name, role string) (*charset.Encoding, error) {
	switch encoding := charset.Named(name); {
	case encoding == nil:
		return nil, pgerr.New(pgerr.InvalidParameterValue, `invalid %sencoding name "%s"`, role, name)
	case !encoding.IsSupported():
		return nil, pgerr.Unsupported(`encoding "%s"`, name)
	default:
		return encoding, nil
	}
}

func checkEncoded(data string, e *charset.Encoding) error {
	switch {
	case e == charset.UTF8:
		return pgerr.CheckEncoding(data)
	case strings.IndexByte(data, 0) >= 0:
		return pgerr.New(pgerr.CharacterNotInRepertoire, `invalid byte sequence for encoding "%s": 0x00`, e.Name)
	}
	return nil
}

func convertFrom(data, from string) (string, error) { return convert(data, from, charset.UTF8.Name) }

func convert(data, fromName, toName string) (string, error) {
	from, err := findEncoding(fromName, "source ")
	if err != nil {
		return "", err
	}
	to, err := findEncoding(toName, "destination ")
	if err != nil {
		return "", err
	}
	switch err := checkEncoded(data, from); {
	case err != nil, data == "", from == to, to == charset.SQLASCII:
		return data, err
	case from == charset.SQLASCII:
		return data, checkEncoded(data, to)
	case from.IsSingleByte() && to.IsSingleByte():
		return "", pgerr.New(pgerr.UndefinedFunction,
			`default conversion function for encoding "%s" to "%s" does not exist`, from.Name, to.Name)
	case from.IsSingleByte():
		decoded, err := from.Decode(make([]byte, 0, len(data)), []byte(data))
		return string(decoded), err
	}
	encoded, err := to.Encode([]byte(data))
	return string(encoded), err
}

func encodedLength(data, name string) (int64, error) {
	e, err := findEncoding(name, "")
	if err != nil {
		return 0, err
	}
	return unit(e == charset.UTF8).length(data), checkEncoded(data, e)
}
