package textsearch

import (
	"regexp"
	"slices"
	"strings"

	"qserver/internal/pgerr"
	"qserver/internal/types"
)

// headlineOptions are those of ts_headline.
type headlineOptions struct {
	maxWords, minWords, shortWord, maxFragments int
	start, stop, delimiter                      string
	highlightsAll                               bool
}

// option is name=value, either of which may be in quotes, and what parts it from the next.
var option = regexp.MustCompile(
	`^(?:"((?:[^"]|"")*)"|([^"\s,][^\s=]*))\s*=\s*(?:E?'((?:[^']|'')*)'|"((?:[^"]|"")*)"|([^'"\s][^\s,]*))[\s,]*`)

func readHeadlineOptions(list string) (o headlineOptions, err error) {
	o = headlineOptions{maxWords: 35, minWords: 15, shortWord: 3, start: "<b>", stop: "</b>", delimiter: " ... "}
	var pairs [][2]string
	for rest := strings.TrimLeft(list, " \t\n\r\f\v,"); rest != ""; {
		parts := option.FindStringSubmatch(rest)
		if parts == nil {
			return o, pgerr.New(pgerr.SyntaxError, `invalid parameter list format: "%s"`, list)
		}
		pairs = append(pairs, [2]string{
			strings.ReplaceAll(parts[1], `""`, `"`) + parts[2],
			strings.NewReplacer(`''`, `'`, `\\`, `\`).Replace(parts[3]) +
				strings.ReplaceAll(parts[4], `""`, `"`) + parts[5],
		})
		rest = rest[len(parts[0]):]
	}
	for _, pair := range pairs {
		if err := o.set(pair[0], pair[1]); err != nil {
			return o, err
		}
	}
	return o, o.check()
}

func (o *headlineOptions) set(name, value string) error {
	numbers := map[string]*int{
		"maxwords": &o.maxWords, "minwords": &o.minWords, "shortword": &o.shortWord, "maxfragments": &o.maxFragments,
	}
	texts := map[string]*string{"startsel": &o.start, "stopsel": &o.stop, "fragmentdelimiter": &o.delimiter}
	switch key := strings.ToLower(name); {
	case numbers[key] != nil:
		number, err := types.Int4.ParseText(value, nil)
		*numbers[key] = int(number.Word)
		return err
	case texts[key] != nil:
		*texts[key] = value
	case key == "highlightall":
		o.highlightsAll = slices.Contains([]string{"1", "on", "true", "t", "y", "yes"}, strings.ToLower(value))
	default:
		return pgerr.New(pgerr.InvalidParameterValue, `unrecognized headline parameter: "%s"`, name)
	}
	return nil
}

func (o *headlineOptions) check() error {
	var complaint string
	switch {
	case o.highlightsAll:
		return nil
	case o.minWords >= o.maxWords:
		complaint = "MinWords must be less than MaxWords"
	case o.minWords <= 0:
		complaint = "MinWords must be positive"
	case o.shortWord < 0:
		complaint = "ShortWord must be >= 0"
	case o.maxFragments < 0:
		complaint = "MaxFragments must be >= 0"
	default:
		return nil
	}
	return pgerr.New(pgerr.InvalidParameterValue, "%s", complaint)
}
