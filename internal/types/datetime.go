package types

// The date and time types. A date counts days from 2000-01-01, and a timestamp
// microseconds; the least and greatest int32 or int64 are their infinities.
var (
	Date        = builtin(Type{OID: 1082, ArrayOID: 1182, Name: "date", SQLName: "date", Rep: RepInt, Category: CategoryDateTime, Length: 4})
	Time        = builtin(Type{OID: 1083, ArrayOID: 1183, Name: "time", SQLName: "time without time zone", Rep: RepInt, Category: CategoryDateTime, Length: 8})
	TimeTZ      = builtin(Type{OID: 1266, ArrayOID: 1270, Name: "timetz", SQLName: "time with time zone", Rep: RepInt, Category: CategoryDateTime, Length: 12})
	Timestamp   = builtin(Type{OID: 1114, ArrayOID: 1115, Name: "timestamp", SQLName: "timestamp without time zone", Rep: RepInt, Category: CategoryDateTime, Length: 8})
	TimestampTZ = builtin(Type{OID: 1184, ArrayOID: 1185, Name: "timestamptz", SQLName: "timestamp with time zone", Rep: RepInt, Category: CategoryDateTime, Length: 8, Preferred: true})
	Interval    = builtin(Type{OID: 1186, ArrayOID: 1187, Name: "interval", SQLName: "interval", Rep: RepInterval, Category: CategoryTimespan, Length: 16, Preferred: true})
)
