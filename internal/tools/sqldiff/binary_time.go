package sqldiff

import (
	"fmt"
	"math"
	"strings"
	"time"
)

const (
	microsPerSecond = 1_000_000
	microsPerDay    = 24 * 60 * 60 * microsPerSecond
)

func decodeDate(p *payload) string {
	days := p.int32()
	switch days {
	case math.MaxInt32:
		return "infinity"
	case math.MinInt32:
		return "-infinity"
	}
	return dayText(int(days), "")
}

func timestampText(micros int64, zone string) string {
	switch micros {
	case math.MaxInt64:
		return "infinity"
	case math.MinInt64:
		return "-infinity"
	}
	days, clock := micros/microsPerDay, micros%microsPerDay
	if clock < 0 {
		days, clock = days-1, clock+microsPerDay
	}
	return dayText(int(days), " "+clockText(uint64(clock))+zone)
}

// dayText writes a day counted from 2000-01-01, then the clock, then any era.
func dayText(days int, clock string) string {
	year, month, day := time.Date(2000, time.January, 1+days, 0, 0, 0, 0, time.UTC).Date()
	era := ""
	if year <= 0 {
		year, era = 1-year, " BC"
	}
	return fmt.Sprintf("%04d-%02d-%02d%s%s", year, month, day, clock, era)
}

func clockText(micros uint64) string {
	seconds := micros / microsPerSecond
	fraction := strings.TrimRight(fmt.Sprintf(".%06d", micros%microsPerSecond), "0.")
	return fmt.Sprintf("%02d:%02d:%02d%s", seconds/3600, seconds/60%60, seconds%60, fraction)
}

func decodeInterval(p *payload) string {
	micros, days, months := p.int64(), p.int32(), p.int32()
	switch {
	case micros == math.MaxInt64 && days == math.MaxInt32 && months == math.MaxInt32:
		return "infinity"
	case micros == math.MinInt64 && days == math.MinInt32 && months == math.MinInt32:
		return "-infinity"
	}
	var fields []string
	add := func(text string) {
		// A positive field shows its sign when it follows a negative one.
		if len(fields) > 0 && fields[len(fields)-1][0] == '-' && text[0] != '-' {
			text = "+" + text
		}
		fields = append(fields, text)
	}
	units := []string{"year", "mon", "day"}
	for i, count := range []int32{months / 12, months % 12, days} {
		if count == 1 {
			add("1 " + units[i])
		} else if count != 0 {
			add(fmt.Sprintf("%d %ss", count, units[i]))
		}
	}
	if micros < 0 {
		add("-" + clockText(-uint64(micros)))
	} else if micros > 0 || len(fields) == 0 {
		add(clockText(uint64(micros)))
	}
	return strings.Join(fields, " ")
}
