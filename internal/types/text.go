package types

// The string types. Unknown is that of a literal which nothing has given a type yet.
var (
	Text    = builtin(Type{OID: 25, ArrayOID: 1009, Name: "text", SQLName: "text", Rep: RepBytes, Category: CategoryString, Length: -1, Preferred: true})
	Varchar = builtin(Type{OID: 1043, ArrayOID: 1015, Name: "varchar", SQLName: "character varying", Rep: RepBytes, Category: CategoryString, Length: -1})
	Bpchar  = builtin(Type{OID: 1042, ArrayOID: 1014, Name: "bpchar", SQLName: "character", Rep: RepBytes, Category: CategoryString, Length: -1})
	Name    = builtin(Type{OID: 19, ArrayOID: 1003, Name: "name", SQLName: "name", Rep: RepBytes, Category: CategoryString, Length: 64})
	Char    = builtin(Type{OID: 18, ArrayOID: 1002, Name: "char", SQLName: "\"char\"", Rep: RepInt, Category: CategoryInternal, Length: 1})
	Unknown = builtin(Type{OID: 705, ArrayOID: 0, Name: "unknown", SQLName: "unknown", Rep: RepBytes, Category: CategoryUnknown, Length: -2})
	Void    = builtin(Type{OID: 2278, ArrayOID: 0, Name: "void", SQLName: "void", Rep: RepBytes, Category: CategoryPseudo, Length: 4, unordered: true})
)
