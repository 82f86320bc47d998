package datetime

import (
	"cmp"
	_ "embed" // for the table
	"slices"
	"strconv"
	"strings"
	"sync"

	"qserver/internal/pgerr"
)

// Abbreviation is a short name for an offset, such as PST. The set is PostgreSQL's default one.
type Abbreviation struct {
	// Period has the name in upper case. Its offset counts only where zoneName is empty.
	Period
	// zoneName is set where the meaning has changed over time, and that zone's history gives it.
	zoneName string
	// zone keeps the result of history.
	zone func() *Zone
}

// abbreviationTable has a kind, a meaning and names on each line. The meaning of a standard
// or daylight abbreviation is minutes east of Greenwich, and that of a historic one is a zone.
//
//go:embed abbreviations.txt
var abbreviationTable string

// Abbreviations returns the abbreviations by their names in lower case. The caller does not change the map.
var Abbreviations = sync.OnceValue(func() map[string]Abbreviation {
	all := map[string]Abbreviation{}
	for line := range strings.Lines(abbreviationTable) {
		words := strings.Fields(line)
		meaning := Abbreviation{zoneName: words[1]}
		if kind := words[0]; kind != "historic" {
			minutes := embedded(strconv.ParseInt(words[1], 10, 64))
			meaning = Abbreviation{Period: Period{Offset: minutes * Minute, IsDaylight: kind == "daylight"}}
		}
		for _, name := range words[2:] {
			meaning.Abbreviation = strings.ToUpper(name)
			meaning.zone = sync.OnceValue(meaning.history)
			all[name] = meaning
		}
	}
	return all
})

// At returns the meaning at an instant: the latest until then, or else the first after.
// If the zone never used the abbreviation, it stands for the zone itself.
func (a Abbreviation) At(instant int64) Period {
	if period, ok := a.usedNear(instant); ok {
		return period
	}
	return FindZone(a.zoneName).At(instant)
}

// OffsetOfLocal returns the offset that the abbreviation has beside a reading of a clock.
func (a Abbreviation) OffsetOfLocal(local int64) int64 {
	if a.zoneName == "" {
		return a.Offset
	}
	offset := FindZone(a.zoneName).OffsetOfLocal(local)
	if period, ok := a.usedNear(local - offset); ok {
		return period.Offset
	}
	return offset
}

func (a Abbreviation) usedNear(instant int64) (Period, bool) {
	if a.zoneName == "" {
		return a.Period, true
	}
	zone := FindZone(a.zoneName)
	index, _, _ := zone.find(instant)
	for _, period := range slices.Backward(zone.periods[:index+1]) {
		if period.Abbreviation == a.Abbreviation {
			return period, true
		}
	}
	for _, period := range zone.periods[index+1:] {
		if period.Abbreviation == a.Abbreviation {
			return period, true
		}
	}
	return Period{}, false
}

// history returns the zone whose offset is always what the abbreviation then means.
func (a Abbreviation) history() *Zone {
	if a.zoneName == "" {
		return fixedZone(a.Abbreviation, a.Period)
	}
	zone := &Zone{name: a.Abbreviation, starts: FindZone(a.zoneName).starts}
	for _, start := range zone.starts {
		zone.periods = append(zone.periods, a.At(max(start, minTimestamp)))
	}
	return zone
}

// ResolveOffsets returns the zone that AT TIME ZONE names. An abbreviation comes before a zone of the same name.
func ResolveOffsets(name string) (*Zone, error) {
	if abbreviation, ok := Abbreviations()[strings.ToLower(name)]; ok {
		return abbreviation.zone(), nil
	}
	if zone := FindZone(name); zone != nil {
		return zone, nil
	}
	return nil, unknownZone(name)
}

// ResolveZone returns the zone that a function such as date_trunc is to work in. It differs from
// ResolveOffsets for an abbreviation with a history, which stands for its whole zone, daylight saving too.
func ResolveZone(name string) (*Zone, error) {
	return ResolveOffsets(cmp.Or(Abbreviations()[strings.ToLower(name)].zoneName, name))
}

func unknownZone(name string) error {
	return pgerr.New(pgerr.InvalidParameterValue, `time zone "%s" not recognized`, name)
}
