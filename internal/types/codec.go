package types

import "qserver/internal/pgerr"

// codec reads and writes the values of a type. No method is given a NULL.
// The parse methods apply the type's modifier as an assignment would, and
// their results may share memory with their input.
type codec interface {
	parseText(t *Type, text string, env *Env) (Value, error)
	appendText(t *Type, dst []byte, v Value, env *Env) []byte
	parseBinary(t *Type, data []byte, env *Env) (Value, error)
	appendBinary(t *Type, dst []byte, v Value, env *Env) []byte
}

// modifiable is the codec of a type that takes a modifier.
type modifiable interface {
	// encodeMod checks the numbers in parentheses after the type's name.
	encodeMod(t *Type, args []int32) (int32, error)
	// formatMod returns the SQL name with the modifier in its place.
	formatMod(t *Type) string
}

// ParseText reads a value in PostgreSQL's text format. The text is valid UTF-8.
func (t *Type) ParseText(text string, env *Env) (Value, error) {
	return t.codec.parseText(t, text, env)
}

// AppendText appends a value in PostgreSQL's text format.
func (t *Type) AppendText(dst []byte, v Value, env *Env) []byte {
	return t.codec.appendText(t, dst, v, env)
}

// FormatText returns a value in PostgreSQL's text format.
func (t *Type) FormatText(v Value, env *Env) string { return string(t.AppendText(nil, v, env)) }

// ParseBinary reads a value in PostgreSQL's binary format.
func (t *Type) ParseBinary(data []byte, env *Env) (Value, error) {
	if env != nil && env.recoder != nil {
		return env.recoder.parseBinary(t, data)
	}
	return t.codec.parseBinary(t, data, env)
}

// AppendBinary appends a value in PostgreSQL's binary format.
func (t *Type) AppendBinary(dst []byte, v Value, env *Env) []byte {
	if env != nil && env.recoder != nil {
		return env.recoder.appendBinary(t, dst, v)
	}
	return t.codec.appendBinary(t, dst, v, env)
}

// Modified returns the type as the grammar's modifier list changes it: (10, 2) for numeric(10, 2).
func (t *Type) Modified(args []int32) (*Type, error) {
	withMod, ok := t.codec.(modifiable)
	if !ok || t.Domain != nil {
		return nil, pgerr.New(pgerr.SyntaxError, "type modifier is not allowed for type %q", t.DeclaredName())
	}
	mod, err := withMod.encodeMod(t, args)
	if err != nil {
		return nil, err
	}
	return t.WithMod(mod), nil
}

// Format returns the name with its modifier, as format_type prints it.
func (t *Type) Format() string {
	if t.Domain != nil {
		return t.Domain.Name
	}
	if t.Category == CategoryArray && t.Name[0] == '_' {
		return t.Elem.Format() + "[]"
	}
	if withMod, ok := t.codec.(modifiable); ok && t.Mod != NoMod {
		return withMod.formatMod(t)
	}
	return t.SQLName
}
