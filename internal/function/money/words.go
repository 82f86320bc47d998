package money

import (
	"strings"

	"qserver/internal/types"
)

var (
	small = strings.Fields(`zero one two three four five six seven eight nine ten
		eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen`)
	tens      = strings.Fields("twenty thirty forty fifty sixty seventy eighty ninety")
	thousands = strings.Fields("quadrillion trillion billion million thousand")
)

// inWords is cash_words.
func inWords(amount int64) string {
	text, cents := "", uint64(amount)
	if amount < 0 {
		text, cents = "minus ", -cents
	}
	dollars, unit := cents/types.CentsPerUnit, uint64(1e15)
	for _, name := range thousands {
		if group := dollars / unit % 1000; group > 0 {
			text += belowThousand(group) + " " + name + " "
		}
		unit /= 1000
	}
	if dollars == 0 || dollars%1000 > 0 {
		text += belowThousand(dollars % 1000)
	}
	// As in PostgreSQL, two spaces follow a round number of thousands.
	cents %= types.CentsPerUnit
	text += counted(" dollar", dollars) + " and " + belowThousand(cents) + counted(" cent", cents)
	return strings.ToUpper(text[:1]) + text[1:]
}

func counted(noun string, n uint64) string {
	if n == 1 {
		return noun
	}
	return noun + "s"
}

func belowThousand(n uint64) string {
	switch rest := n % 100; {
	case n < 20:
		return small[n]
	case n < 100 && n%10 == 0:
		return tens[n/10-2]
	case n < 100:
		return tens[n/10-2] + " " + small[n%10]
	case rest == 0:
		return small[n/100] + " hundred"
	case rest < 20:
		return small[n/100] + " hundred and " + small[rest]
	default:
		return small[n/100] + " hundred " + belowThousand(rest)
	}
}
