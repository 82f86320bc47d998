package datetime

import (
	"cmp"
	"slices"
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

// Abbreviations returns the abbreviations by their names in lower case. The caller does not change the map.
var Abbreviations = sync.OnceValue(func() map[string]Abbreviation {
	all := map[string]Abbreviation{}
	add := func(names string, meaning Abbreviation) {
		for name := range strings.FieldsSeq(names) {
			meaning.Abbreviation = strings.ToUpper(name)
			meaning.zone = sync.OnceValue(meaning.history)
			all[name] = meaning
		}
	}
	for minutes, names := range standardAbbreviations {
		add(names, Abbreviation{Period: Period{Offset: minutes * Minute}})
	}
	for minutes, names := range daylightAbbreviations {
		add(names, Abbreviation{Period: Period{Offset: minutes * Minute, IsDaylight: true}})
	}
	for zoneName, names := range historicAbbreviations {
		add(names, Abbreviation{zoneName: zoneName})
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

// The fixed abbreviations, by their minutes east of Greenwich.
var standardAbbreviations = map[int64]string{
	-600: "hst taht",
	-570: "mart",
	-540: "akst gamt",
	-480: "pst",
	-420: "mst",
	-360: "cst galt",
	-300: "act cot est pet",
	-240: "amt ast bot",
	-210: "nft nst",
	-180: "bra brt gft pmst uyt wgt",
	-120: "fnt",
	-60:  "azot egt",
	0:    "gmt uct ut utc wet z zulu",
	60:   "cet met mez wat",
	120:  "eet ist sast",
	180:  "eat fet",
	210:  "irt",
	240:  "mut ret sct",
	270:  "aft",
	300:  "mvt pkt tft tjt uzt",
	345:  "npt",
	360:  "almt bdt btt xjt",
	390:  "mmt",
	420:  "cxt ict wast",
	480:  "awst bnt bort cct hkt myt pht",
	525:  "acwst",
	540:  "jayt jst kst pwt",
	570:  "acst cast",
	600:  "aest chut ddut ligt mpt pgt trut yapt",
	630:  "lhst",
	660:  "pont vut",
	720:  "fjt gilt mht nzst nzt tvt wakt wft",
	765:  "chast",
	780:  "tot",
}

var daylightAbbreviations = map[int64]string{
	-480: "akdt",
	-420: "pdt",
	-360: "mdt",
	-300: "cdt",
	-240: "edt",
	-180: "adt clst pyst",
	-150: "ndt",
	-120: "brst pmdt uyst wgst",
	-60:  "fnst",
	0:    "azost egst",
	60:   "bst wetdst",
	120:  "bdst cest cetdst mest mesz metdst",
	180:  "eest eetdst idt",
	240:  "msd",
	300:  "must",
	360:  "kgst pkst uzst yekst",
	420:  "almst",
	480:  "wadt",
	540:  "awsst ulast wdt",
	600:  "kdt",
	630:  "acdt acsst cadt sadt",
	660:  "aedt aesst",
	780:  "fjst nzdt",
	825:  "chadt",
}

var historicAbbreviations = map[string]string{
	"America/Argentina/Buenos_Aires": "arst art",
	"America/Asuncion":               "pyt",
	"America/Caracas":                "vet",
	"America/Guyana":                 "gyt",
	"America/Santiago":               "clt",
	"Antarctica/Davis":               "davt",
	"Antarctica/Mawson":              "mawt",
	"Asia/Anadyr":                    "anast anat",
	"Asia/Ashgabat":                  "tmt",
	"Asia/Baku":                      "azst azt",
	"Asia/Bishkek":                   "kgt",
	"Asia/Colombo":                   "lkt",
	"Asia/Irkutsk":                   "irkst irkt",
	"Asia/Kamchatka":                 "petst pett",
	"Asia/Krasnoyarsk":               "krast krat",
	"Asia/Magadan":                   "magst magt",
	"Asia/Novosibirsk":               "novst novt",
	"Asia/Omsk":                      "omsst omst",
	"Asia/Singapore":                 "sgt",
	"Asia/Tbilisi":                   "gest get",
	"Asia/Ulaanbaatar":               "ulat",
	"Asia/Vladivostok":               "vlast vlat",
	"Asia/Yakutsk":                   "yakst yakt",
	"Asia/Yekaterinburg":             "yekt",
	"Asia/Yerevan":                   "amst",
	"Atlantic/Stanley":               "fkst fkt",
	"Australia/Lord_Howe":            "lhdt",
	"Europe/Moscow":                  "msk",
	"Europe/Volgograd":               "volt",
	"Indian/Chagos":                  "iot",
	"Pacific/Easter":                 "easst east",
	"Pacific/Fakaofo":                "tkt",
	"Pacific/Kiritimati":             "lint",
	"Pacific/Kosrae":                 "kost",
	"Pacific/Niue":                   "nut",
	"Pacific/Rarotonga":              "ckt",
}
