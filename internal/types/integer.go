package types

// The integer types.
var (
	Int2 = builtin(Type{OID: 21, ArrayOID: 1005, Name: "int2", SQLName: "smallint", Rep: RepInt, Category: CategoryNumeric, Length: 2})
	Int4 = builtin(Type{OID: 23, ArrayOID: 1007, Name: "int4", SQLName: "integer", Rep: RepInt, Category: CategoryNumeric, Length: 4})
	Int8 = builtin(Type{OID: 20, ArrayOID: 1016, Name: "int8", SQLName: "bigint", Rep: RepInt, Category: CategoryNumeric, Length: 8})
	Oid  = builtin(Type{OID: 26, ArrayOID: 1028, Name: "oid", SQLName: "oid", Rep: RepInt, Category: CategoryNumeric, Length: 4, Preferred: true})
)
