package types

// The floating-point types.
var (
	Float4 = builtin(Type{OID: 700, ArrayOID: 1021, Name: "float4", SQLName: "real", Rep: RepFloat, Category: CategoryNumeric, Length: 4})
	Float8 = builtin(Type{OID: 701, ArrayOID: 1022, Name: "float8", SQLName: "double precision", Rep: RepFloat, Category: CategoryNumeric, Length: 8, Preferred: true})
)
