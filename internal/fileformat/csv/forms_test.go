package csv

import (
	"bytes"
	"compress/gzip"
	"regexp"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
)

const (
	// clean has bars between its fields, which each form replaces.
	clean = `id|name|day|amount|seen|ok|zip
1|Zoë Müller|2024-01-15|1234.50|2024-01-15 08:30:00|true|01234
2|Smith, John|2024-02-03|-99.95|2024-02-03 17:05:09|false|90210
3|O'Hara "Red"|2024-03-28||2024-03-28 00:00:00|true|00501
4|Bob|2024-12-01|1000000.00|2024-12-01 12:00:00|false|10001
`
	cleanResult = `id int8|name text|day date|amount numeric|seen timestamp|ok bool|zip text
1|Zoë Müller|2024-01-15|1234.50|2024-01-15 08:30:00|t|01234
2|Smith, John|2024-02-03|-99.95|2024-02-03 17:05:09|f|90210
3|O'Hara "Red"|2024-03-28|∅|2024-03-28 00:00:00|t|00501
4|Bob|2024-12-01|1000000.00|2024-12-01 12:00:00|f|10001`
)

type rewrite func(string) string

func replace(pairs ...string) rewrite { return strings.NewReplacer(pairs...).Replace }

func above(lines string) rewrite { return func(text string) string { return lines + text } }

func below(lines string) rewrite { return func(text string) string { return text + lines } }

func eachCell(change rewrite) rewrite {
	return func(text string) string { return regexp.MustCompile(`[^|\n]+`).ReplaceAllStringFunc(text, change) }
}

func dates(date, clock string) rewrite {
	return eachCell(func(cell string) string {
		if at, err := time.Parse(time.DateOnly, cell); err == nil {
			return at.Format(date)
		}
		if at, err := time.Parse(time.DateTime, cell); err == nil {
			return at.Format(date + clock)
		}
		return cell
	})
}

func amounts(first, second, last string) rewrite {
	return replace("1234.50", first, "-99.95", second, "1000000.00", last)
}

func quote(cell string) string { return `"` + strings.ReplaceAll(cell, `"`, `""`) + `"` }

// saved joins the cells with a delimiter, and quotes those that hold it or a quote.
func saved(text, delimiter string) string {
	return strings.ReplaceAll(eachCell(func(cell string) string {
		if strings.ContainsAny(cell, delimiter+`"`) && !strings.HasPrefix(cell, "=") {
			return quote(cell)
		}
		return cell
	})(text), "|", delimiter)
}

func encoded(e encoding.Encoding) rewrite {
	return func(text string) string {
		out, _ := e.NewEncoder().String(text)
		return out
	}
}

// cellForms change the cells before they are saved.
var cellForms = map[string]rewrite{
	"as it is":                 replace(),
	"header in capitals":       replace("id|name|day", "ID|Name|DAY"),
	"spaces in the header":     replace("id|name|day", " id |name\u00a0|\u00a0day"),
	"spaces around values":     replace("|Bob|", "|  Bob |", "-99.95", " -99.95\u00a0", "|true", "| true "),
	"booleans in capitals":     replace("true", "TRUE", "false", "False"),
	"booleans as letters":      replace("true", "t", "false", "f"),
	"booleans in German":       replace("true", "WAHR", "false", "FALSCH"),
	"null as NA":               replace("||", "|NA|"),
	"null as N/A":              replace("||", "|n/a|"),
	"null as NULL":             replace("||", "|NULL|"),
	`null as \N`:               replace("||", `|\N|`),
	"null as #N/A":             replace("||", "|#N/A|"),
	"null as a dash":           replace("||", "|-|"),
	"null as an error":         replace("||", "|#DIV/0!|"),
	"decimal commas":           amounts("1234,50", "-99,95", "1000000,00"),
	"thousands commas":         amounts("1,234.50", "-99.95", "1,000,000.00"),
	"thousands points":         amounts("1.234,50", "-99,95", "1.000.000,00"),
	"thousands spaces":         amounts("1 234,50", "-99,95", "1 000 000,00"),
	"thousands no-break":       amounts("1\u00a0234,50", "-99,95", "1\u202f000\u202f000,00"),
	"thousands apostrophes":    amounts("1'234.50", "-99.95", "1’000’000.00"),
	"Indian grouping":          amounts("1,234.50", "-99.95", "10,00,000.00"),
	"Unicode minus and a plus": amounts("+1234.50", "−99.95", "1000000.00"),
	"accountants' brackets":    amounts("1234.50", "(99.95)", "1000000.00"),
	"trailing minus":           amounts("1234.50", "99.95-", "1000000.00"),
	"dollars":                  amounts("$1,234.50", "($99.95)", "$ 1,000,000.00"),
	"euros":                    amounts("1.234,50 €", "-99,95\u00a0€", "1.000.000,00€"),
	"full-width digits":        amounts("１２３４．５０", "-99.95", "1000000.00"),
	"Excel's text formula":     replace("01234", `="01234"`, "00501", `="00501"`),
	"ISO with T":               dates("2006-01-02", "T15:04:05"),
	"ISO with milliseconds":    dates("2006-01-02", " 15:04:05,000"),
	"Y/M/D":                    dates("2006/01/02", " 15:04:05"),
	"Y.M.D unpadded":           dates("2006.1.2", " 15:04:05"),
	"D/M/Y":                    dates("02/01/2006", " 15:04:05"),
	"D-M-Y":                    dates("02-01-2006", " 15:04:05"),
	"M/D/Y with AM and PM":     dates("1/2/2006", " 3:04:05 PM"),
	"D.M.Y":                    dates("02.01.2006", ", 15:04:05"),
	"D. M. Y":                  dates("2. 1. 2006", " 15:04:05"),
	"D.M.YY":                   dates("02.01.06", " 15:04:05"),
	"M/D/YY":                   dates("1/2/06", " 3:04:05pm"),
	"D Mon Y":                  dates("2 Jan 2006", " 15:04:05"),
	"D-Mon-YY":                 dates("02-Jan-06", " 15:04:05"),
	"DMonY":                    dates("02Jan2006", ":15:04:05"),
	"Weekday, Month D, Y":      dates("Monday, January 2, 2006", " at 3:04:05 PM"),
	"midnight as a date":       replace("2024-03-28 00:00:00", "2024-03-28"),
	"times with no seconds":    replace("08:30:00", "8:30", "12:00:00", "12:00"),
	"a title":                  above("Sales report\n"),
	"a title and a gap":        above("Sales, by region; 2024\n\n"),
	"a padded title":           above("Sales report||||||\n||||||\n"),
	"a year as a title":        above("2024||||||\n"),
	"export details":           above("Exported by:|Ann\nDate:|2024-05-01\nRows|4\n\n"),
	"padded export details":    above("Exported by|Ann|||||\nDate|2024-05-01|||||\n"),
	"comments":                 above("# made by a logger\n#version 2\n"),
	"a header as a comment":    above("# "),
	"group names":              above("Who||When||||Where\n"),
	"blank lines first":        above("\n\n"),
	"blank lines last":         below("\n\n"),
	"rows of bare delimiters":  below("||||||\n||||||\n"),
	"blank rows within":        replace("\n3|", "\n\n  \n||||||\n3|"),
	"double spacing":           replace("\n", "\n\n"),
	"trailing delimiters":      replace("\n", "|\n"),
	"empty trailing columns":   replace("\n", "|||\n"),
	"a trailing one in names":  replace("zip\n", "zip|\n"),
	"trailing ones in data":    replace("zip\n", "zip\n", "\n", "|\n"),
	"a repeated header":        replace("\n3|", "\nid|name|day|amount|seen|ok|zip\n3|"),
}

// fileForms change the saved file.
var fileForms = map[string]rewrite{
	"CRLF":               replace("\n", "\r\n"),
	"CR":                 replace("\n", "\r"),
	"CRCRLF":             replace("\n", "\r\r\n"),
	"mixed line ends":    replace("\n2", "\r\n2", "\n4", "\r4"),
	"no last line end":   func(text string) string { return strings.TrimSuffix(text, "\n") },
	"Ctrl-Z":             below("\x1a"),
	"a code fence":       func(text string) string { return "```csv\n" + text + "```\n" },
	"byte-order mark":    above("\ufeff"),
	"UTF-16LE":           encoded(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)),
	"UTF-16BE":           encoded(unicode.UTF16(unicode.BigEndian, unicode.UseBOM)),
	"backslashed quotes": replace(`""Red""`, `\"Red\"`),
	"unquoted quotes":    replace(`"O'Hara ""Red"""`, `O'Hara "Red"`),
	"gzip": func(text string) string {
		var out bytes.Buffer
		w := gzip.NewWriter(&out)
		_, _ = w.Write([]byte(text))
		w.Close()
		return out.String()
	},
}

func TestOrdinaryFormsGiveTheCleanResult(t *testing.T) {
	for _, delimiter := range []string{",", ";", "\t", "|"} {
		forms := map[string]string{
			"Excel's delimiter line":  "sep=" + delimiter + "\r\n" + saved(clean, delimiter),
			"all quoted":              strings.ReplaceAll(strings.ReplaceAll(eachCell(quote)(clean), "||", `|""|`), "|", delimiter),
			"spaces around quotes":    strings.ReplaceAll(eachCell(quote)(clean), "|", " "+delimiter+" "),
			"spaces after delimiters": saved(clean, delimiter+" "),
			"single quotes":           strings.ReplaceAll(eachCell(func(cell string) string { return "'" + strings.ReplaceAll(cell, "'", "''") + "'" })(clean), "|", delimiter),
		}
		for name, change := range cellForms {
			forms[name] = saved(change(clean), delimiter)
		}
		for name, change := range fileForms {
			forms[name] = change(saved(clean, delimiter))
		}
		for name, content := range forms {
			t.Run(name, func(t *testing.T) { expect(t, cleanResult, "", content) })
		}
	}
}
