package lock

// Mode is one of PostgreSQL's table lock modes, with its number there.
type Mode uint8

// The table lock modes, from the weakest.
const (
	AccessShare Mode = iota + 1
	RowShare
	RowExclusive
	ShareUpdateExclusive
	Share
	ShareRowExclusive
	Exclusive
	AccessExclusive
)

// modeSet has a bit for each mode.
type modeSet uint16

func (m Mode) set() modeSet { return 1 << m }

// andStronger returns the set of a mode and all after it.
func (m Mode) andStronger() modeSet { return ^(m.set() - 1) }

// conflicts has the modes that each cannot be held beside.
var conflicts = [...]modeSet{
	AccessShare:          AccessExclusive.andStronger(),
	RowShare:             Exclusive.andStronger(),
	RowExclusive:         Share.andStronger(),
	ShareUpdateExclusive: ShareUpdateExclusive.andStronger(),
	Share:                RowExclusive.andStronger() &^ Share.set(),
	ShareRowExclusive:    RowExclusive.andStronger(),
	Exclusive:            RowShare.andStronger(),
	AccessExclusive:      AccessShare.andStronger(),
}

// RowMode is one of PostgreSQL's row lock modes.
type RowMode uint8

// The row lock modes, from the weakest. UPDATE takes ForNoKeyUpdate, and DELETE ForUpdate.
const (
	ForKeyShare RowMode = iota
	ForShare
	ForNoKeyUpdate
	ForUpdate
)

// weakestConflict returns the weakest mode that m cannot be held beside. The stronger ones conflict too.
func (m RowMode) weakestConflict() RowMode { return ForUpdate - m }

// Policy says what to do about a lock that another has.
type Policy uint8

// The policies.
const (
	Wait Policy = iota
	// NoWait fails with ErrUnavailable.
	NoWait
	// SkipLocked leaves out the rows that are locked.
	SkipLocked
)
