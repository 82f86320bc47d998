package datetime

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync/atomic"
	"time"
)

const (
	maxZoneNameLength = 255
	// MaxZoneOffset is the least offset that no zone may have: a week.
	MaxZoneOffset = 7 * Day

	posixName   = `(<[^>]*>|[^<:\d,+-][^\d,+-]*)`
	posixOffset = `[+-]?\d+(?::\d+){0,2}`
	posixChange = `,(?:J?\d+|M\d+\.\d+\.\d+)(?:/` + posixOffset + `)?`
	// usChanges are the changes of a rule that names daylight saving but gives no dates.
	usChanges = ",M3.2.0,M11.1.0"
)

// posixRule matches rules such as UTC+3 and CET-1CEST,M3.5.0,M10.5.0/3.
var posixRule = regexp.MustCompile(`^` + posixName + `?(` + posixOffset + `)(?:` +
	posixName + `(` + posixOffset + `)?(` + posixChange + posixChange + `)?)?$`)

// lastPOSIXZone saves tabulating a rule again for each row that names it.
var lastPOSIXZone atomic.Pointer[Zone]

// posixZone returns the zone of a POSIX rule, whose offsets count west of Greenwich, or nil.
func posixZone(rule string) *Zone {
	if last := lastPOSIXZone.Load(); last != nil && last.name == rule {
		return last
	}
	if len(rule) > maxZoneNameLength {
		return nil
	}
	zone := parsePOSIXZone(strings.Clone(rule))
	if zone != nil {
		lastPOSIXZone.Store(zone)
	}
	return zone
}

func parsePOSIXZone(rule string) *Zone {
	parts := posixRule.FindStringSubmatch(rule)
	if parts == nil {
		return nil
	}
	standard, daylight := strings.Trim(parts[1], "<>"), strings.Trim(parts[3], "<>")
	west, ok := parsePOSIXOffset(parts[2])
	_, daylightOK := parsePOSIXOffset(cmp.Or(parts[4], "0"))
	switch {
	case !ok || !daylightOK:
		return nil
	case parts[3] == "":
		return fixedZone(rule, Period{Offset: -west, Abbreviation: standard})
	}
	footer := fmt.Sprintf("<%s>%s<%s>%s%s", standard, parts[2], daylight, parts[4], cmp.Or(parts[5], usChanges))
	location, err := time.LoadLocationFromTZData(rule, ruleOnlyZoneFile(footer))
	if err != nil {
		return nil
	}
	zone := tabulate(rule, location, cycleStart)
	if len(zone.periods) == 1 {
		// The time package ignores a rule whose dates are out of range.
		return nil
	}
	zone.timeless = true
	return zone
}

func parsePOSIXOffset(text string) (west int64, ok bool) {
	units, limits := [...]int64{Hour, Minute, Second}, [...]int64{MaxZoneOffset/Hour - 1, 59, 60}
	for i, part := range strings.Split(strings.TrimLeft(text, "+-"), ":") {
		n, err := strconv.ParseInt(part, 10, 64)
		if err != nil || n > limits[i] {
			return 0, false
		}
		west += n * units[i]
	}
	if text[0] == '-' {
		west = -west
	}
	return west, true
}

// ruleOnlyZoneFile returns a file in the format of RFC 8536 that has a rule and no transitions.
func ruleOnlyZoneFile(rule string) []byte {
	const (
		header = "TZif2" + "\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00"
		none   = "\x00\x00\x00\x00"
		one    = "\x00\x00\x00\x01"
		// A block counts one type of time and one byte of names, and then has them.
		block = header + none + none + none + none + one + one + none + "\x00\x00" + "\x00"
	)
	return []byte(block + block + "\n" + rule + "\n")
}
