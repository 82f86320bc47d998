package mysqldump

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Report says what a dump has made, and what it could not.
type Report struct {
	Tables []Table
	// Notes has one line for each kind of thing that was changed or left out.
	Notes []string
}

// Table is a table that a dump has created or added to.
type Table struct {
	// Name is as SQL would have it.
	Name string
	Rows int64
	// Existed says that there was a table of this name, and Created that there is a new one. Both hold if it was
	// replaced.
	Existed, Created bool
}

// topic is a kind of note. Those about values come first.
type topic uint8

const (
	zeroDates topic = iota
	invalidDates
	keptZeroDates
	nulCharacters
	ignoredRows
	replacedRows
	assumedUTC
	nullable
	lostGeneration
	lostVirtual
	missingValues
	renamed
	systemDatabases
	views
	triggers
	routines
	events
	accounts
	otherStatements
	versioning
	remoteRows
	onUpdate
	lostDefaults
	lostChecks
	lostKeys
	prefixKeys
	lostForeignKeys
	unvalidatedKeys
	lostPartitions
	lostSubpartitions
	movedRows
	lostCollations
	zerofill
	opaque
	invisible
)

var headings = map[topic]string{
	zeroDates:         "zero dates became NULL",
	invalidDates:      "dates that are not in the calendar became NULL",
	keptZeroDates:     "zero dates that cannot be NULL became -infinity",
	nulCharacters:     "NUL characters in text became U+2400",
	ignoredRows:       "INSERT IGNORE left out rows whose keys were taken",
	replacedRows:      "REPLACE left out rows whose keys came again",
	assumedUTC:        "the dump names no time zone, so timestamps were read as UTC",
	nullable:          "NOT NULL was dropped, for zero dates",
	lostGeneration:    "generated columns became ordinary ones",
	lostVirtual:       "virtual columns were left out, since the dump lacks their values",
	missingValues:     "columns that the dump's rows lack got their defaults, or NULL",
	renamed:           "names that were taken or too long were changed",
	systemDatabases:   "MySQL's own databases were left out",
	views:             "views were left out",
	triggers:          "triggers were left out",
	routines:          "procedures and functions were left out",
	events:            "events were left out",
	accounts:          "users and privileges were left out",
	otherStatements:   "statements were left out",
	versioning:        "system versioning and periods were left out",
	remoteRows:        "tables whose engine keeps its rows elsewhere became ordinary ones",
	onUpdate:          "ON UPDATE was left out",
	lostDefaults:      "defaults were left out",
	lostChecks:        "checks were left out",
	lostKeys:          "keys were left out",
	prefixKeys:        "keys on a prefix now cover the whole column",
	lostForeignKeys:   "foreign keys were left out",
	unvalidatedKeys:   "foreign keys that some rows break are NOT VALID",
	lostPartitions:    "partitions were left out, and their rows kept",
	lostSubpartitions: "subpartitions were left out, and their rows kept",
	movedRows:         "rows may be in other partitions than in MySQL",
	lostCollations:    "collations were left out, so text compares by code point and case counts",
	zerofill:          "ZEROFILL was left out, so numbers show no leading zeros",
	opaque:            "spatial and vector values became bytea, in MySQL's own format",
	invisible:         "invisible columns became visible",
}

// namesShown is how many things a note names at most.
const namesShown = 20

// notes gathers what each topic is about.
type notes map[topic]*subjects

type subjects struct {
	shown []string
	all   map[string]bool
}

func (n notes) add(t topic, format string, args ...any) {
	if n[t] == nil {
		n[t] = &subjects{all: map[string]bool{}}
	}
	about, subject := n[t], fmt.Sprintf(format, args...)
	if !about.all[subject] && len(about.shown) < namesShown {
		about.shown = append(about.shown, subject)
	}
	about.all[subject] = true
}

func (n notes) lines() (lines []string) {
	for _, t := range slices.Sorted(maps.Keys(n)) {
		line := headings[t] + ": " + strings.Join(n[t].shown, ", ")
		if more := len(n[t].all) - len(n[t].shown); more > 0 {
			line += fmt.Sprintf(" and %d more", more)
		}
		lines = append(lines, line)
	}
	return lines
}

// tally counts the values of a column that were changed in one way.
type tally struct {
	count, firstLine int64
}

func (t tally) String() string {
	if t.count == 1 {
		return fmt.Sprintf("line %d", t.firstLine)
	}
	return fmt.Sprintf("%d values, from line %d", t.count, t.firstLine)
}
