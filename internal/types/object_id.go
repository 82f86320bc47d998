package types

import (
	"strconv"
	"strings"

	"qserver/internal/pgerr"
)

// The OIDs that are read and written as the names of their objects.
var (
	RegClass     = objectID(2205, 2210, "regclass")
	RegType      = objectID(2206, 2211, "regtype")
	RegProc      = objectID(24, 1008, "regproc")
	RegProcedure = objectID(2202, 2207, "regprocedure")
	RegNamespace = objectID(4089, 4090, "regnamespace")
	RegRole      = objectID(4096, 4097, "regrole")
)

// ObjectNames translates the names of schema objects as one connection sees them.
// The type, such as regclass, says which kind of object is meant.
type ObjectNames interface {
	FindObject(kind *Type, name string) (OID, error)
	// NameObject returns "" if there is no such object.
	NameObject(kind *Type, id OID) string
	NameCollation(Collation) string
}

func objectID(oid, arrayOID OID, name string) *Type {
	return builtin(Type{
		OID: oid, ArrayOID: arrayOID, Name: name, SQLName: name, Rep: RepInt,
		Category: CategoryNumeric, Length: 4, codec: objectIDCodec{},
	})
}

// IsObjectID reports whether the type is regclass or one of its like.
func (t *Type) IsObjectID() bool {
	_, ok := t.codec.(objectIDCodec)
	return ok
}

type objectIDCodec struct{ oidCodec }

const noObject = "-"

func (objectIDCodec) parseText(t *Type, text string, env *Env) (Value, error) {
	switch {
	case text == noObject:
		return IntValue(0), nil
	case text != "" && strings.Trim(text, "0123456789") == "":
		return Oid.ParseText(text, env)
	case env == nil || env.Names == nil:
		return Value{}, pgerr.Unsupported("a name as a value of type %s outside a database", t)
	}
	id, err := env.Names.FindObject(t, text)
	return IntValue(int64(id)), err
}

func (objectIDCodec) appendText(t *Type, dst []byte, v Value, env *Env) []byte {
	if v.Word == 0 {
		return append(dst, noObject...)
	}
	if env != nil && env.Names != nil {
		if name := env.Names.NameObject(t, OID(v.Word)); name != "" {
			return append(dst, name...)
		}
	}
	return strconv.AppendInt(dst, v.Word, 10)
}
