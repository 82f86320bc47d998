package conformance

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"qserver/internal/function"
	"qserver/internal/parser"
	"qserver/internal/types"
)

// sampler makes the text of an argument.
type sampler func(*rand.Rand) string

// oneOf picks from a list that is separated by spaces, in which ␣ is a space and ∅ is nothing.
func oneOf(list string) sampler {
	words := strings.Fields(list)
	spell := strings.NewReplacer("␣", " ", "∅", "", "␤", "\n")
	return func(r *rand.Rand) string { return spell.Replace(words[r.IntN(len(words))]) }
}

func either(samplers ...sampler) sampler {
	return func(r *rand.Rand) string { return samplers[r.IntN(len(samplers))](r) }
}

func joined(samplers ...sampler) sampler {
	return func(r *rand.Rand) (text string) {
		for _, part := range samplers {
			text += part(r)
		}
		return text
	}
}

func several(least, most int, part sampler) sampler {
	return func(r *rand.Rand) (text string) {
		for range least + r.IntN(most-least+1) {
			text += part(r)
		}
		return text
	}
}

func signed(bits int) sampler {
	return func(r *rand.Rand) string { return strconv.FormatInt(int64(r.Uint64())>>(64-bits+r.IntN(bits)), 10) }
}

func scientific(maxExponent int) sampler {
	return func(r *rand.Rand) string {
		return fmt.Sprintf("%.*fe%d", r.IntN(17), r.NormFloat64(), r.IntN(2*maxExponent)-maxExponent)
	}
}

// expression makes a valid regular expression.
func expression(depth int) sampler {
	atom := oneOf(`a a b b c . [ab] [^a] \w \s é`)
	if depth > 0 {
		atom = either(atom, joined(oneOf(`( ( ( (?:`), expression(depth-1), oneOf(`)`)))
	}
	piece := joined(atom, oneOf(`∅ ∅ ∅ ∅ * + ? *? +? ?? {2} {1,2} {0,2}? {1,1}? {0}`))
	branch := several(1, 3, either(piece, piece, piece, piece, piece, oneOf(`^ $ \m \M \y \Y \1 \1* \2 (?=a) (?!b) (?<=a) (?<!b) ∅`)))
	return either(branch, branch, joined(branch, oneOf(`|`), branch))
}

// rangeOf makes a range, which may be empty or lack either bound.
func rangeOf(lower, upper sampler) sampler {
	bounded := joined(oneOf("[ ("), either(lower, lower, lower, oneOf("∅")), oneOf(","), either(upper, upper, upper, oneOf("∅")), oneOf("] )"))
	return either(bounded, bounded, bounded, bounded, bounded, oneOf("empty"))
}

func multirangeOf(member sampler) sampler {
	list := joined(oneOf("{"), member, several(0, 3, joined(oneOf(", ,␣"), member)), oneOf("}"))
	return either(list, list, list, list, oneOf("{}"))
}

// shortRange makes ranges that often touch, overlap or leave a gap.
func shortRange(r *rand.Rand) string {
	lower := r.IntN(14) - 3
	return fmt.Sprint(oneOf("[ (")(r), lower, ",", lower+r.IntN(4), oneOf("] )")(r))
}

var (
	ipv4       = oneOf("0.0.0.0 10.0.0.1 10.1.2.3 10.128.0.0 192.168.1.255 255.255.255.255")
	ipv6       = oneOf(":: ::1 ::1.2.3.4 ::ffff:10.1.2.3 1:0:0:4::8 2001:DB8::1 2001:db8::ffff:ffff:ffff:ffff ffff:ffff:ffff:ffff:ffff:ffff:ffff:ffff")
	bitString  = either(several(9, 9, oneOf("0 1")), several(9, 9, oneOf("0 1")), several(0, 3, oneOf("0 1")), several(0, 70, oneOf("0 1")), oneOf("xFFFFFFFF x0a b10 2"))
	coordinate = either(smallInteger, plainDecimal, oneOf("0 -0 1 1.0000001 1e300 1e-300 NaN Infinity -Infinity"))
	timeRange  = rangeOf(joined(day, oneOf("∅ ␣02:30")), oneOf("9999-12-31␣12:34:56.789 infinity"))
)

var (
	digit        = oneOf("0 1 2 3 4 5 6 7 8 9")
	smallInteger = oneOf("0 1 1 1 2 2 3 4 5 7 10 -1 -2 -3")
	plainDecimal = joined(oneOf("∅ ∅ -"), several(1, 5, digit), oneOf("."), several(0, 5, digit))
	specials     = oneOf("0 -0 1 -1 0.5 -0.5 1.5 2.5 30 45 60 90 180 270 -360 0.1 10 100 NaN Infinity -Infinity")
	phrase       = either(several(0, 8, oneOf("a a a b b c ␣")), several(0, 6, oneOf(`a b A É é ß 日 𝄞 ǅ 1 _ ␣ ␤ , . ' " \ %`)))
	numberText   = several(0, 4, oneOf("0 1 5 9 12 . - + _ e E ␣ 0x 0o 0b f inf NaN t on"))
	regexpText   = either(expression(1), expression(2), several(1, 6, oneOf(
		`a b A ( ) [ ] [^ { } {1 , 2} - * + ? | ^ $ . \ \( \) \{ \} \1 \d \D \x61 \141 \q [:alpha:] [:upper:] [:punct:] [.a.] [=a=] ␣ # (?i) (?x) (?e) (?b) (?n) ***= ***:`)))
	flagText = oneOf("∅ ∅ ∅ ∅ i g g gi n p w x q b e z")
	likeText = several(0, 5, oneOf(`a a b A é É % % _ \ \% ␣`))
	template = either(
		joined(oneOf("∅ ∅ FM FM S MI SG PL L"), several(0, 6, oneOf("9 9 9 9 0 , G")), oneOf("∅ . . D V"), several(0, 4, oneOf("9 9 0")), oneOf("∅ ∅ ∅ S MI PL PR TH th EEEE")),
		several(0, 7, oneOf(`9 9 9 0 . , FM S MI PL SG PR L RN rn TH V B ␣ x "a9" \"`)))
	precision    = oneOf("-1 0 1 3 6")
	zoneName     = oneOf("UTC America/New_York Asia/Kolkata nonesuch")
	day          = oneOf("2024-02-29 2000-01-01 1999-12-31 1969-07-20 2024-03-10 0001-01-01 9999-12-31")
	clock        = oneOf("00:00 02:30 12:34:56.789 23:59:59.999999")
	infinite     = oneOf("infinity -infinity")
	document     = oneOf(`null 1 -1.50 true "a" "é" [] {} [1,"a",null] [[1],{"a":2}] {"a":1} {"b":{"a":[1,2]},"a":null}`)
	encodingName = oneOf("UTF8 utf-8 LATIN1 latin2 WIN1251 SQL_ASCII nonesuch")
)

// typeSamplers go by the types' catalog names. Each covers the empty, the negative, the extreme and the non-ASCII.
var typeSamplers = map[string]sampler{
	"bool": oneOf("t f"),
	"int2": either(smallInteger, signed(16), oneOf("32767 -32768 -1 0")),
	"int4": either(smallInteger, smallInteger, signed(32), oneOf("2147483647 -2147483648 -1 0 65 233")),
	"int8": either(smallInteger, signed(64), oneOf("9223372036854775807 -9223372036854775808 -1 0 4294967296")),
	"oid":  oneOf("0 1 23 2147483648 4294967295"),
	"numeric": either(smallInteger, specials, plainDecimal, plainDecimal, scientific(3), scientific(40), signed(64),
		joined(oneOf("0. 1.000 0.9999 -"), several(1, 30, digit)), oneOf("9223372036854775807 -922337203685477580.8 9223372036854775808 0.000")),
	"float4":  either(specials, plainDecimal, scientific(2), scientific(30), signed(32), oneOf("3.4e38 -3.4e38 1e-45")),
	"float8":  either(specials, plainDecimal, scientific(2), scientific(300), signed(64), oneOf("1.7e308 -1.7e308 5e-324 1e23")),
	"text":    phrase,
	"varchar": phrase,
	"citext":  either(phrase, several(0, 4, oneOf("a A b B é É"))),
	"hstore": either(several(0, 4, joined(oneOf(`a a b ab é "" "␣"`), oneOf("=>"), oneOf(`1 1 a t NULL "" 1.50 "\""`), oneOf(","))),
		several(0, 3, oneOf("a=>1, b=>2,")), several(0, 7, oneOf(`a b => => , ␣ " \ = NULL`))),
	"bpchar":        phrase,
	"name":          several(0, 6, oneOf(`a a b A 1 _ ␣ %`)),
	"char":          oneOf(`a Z ∅ 1`),
	"bytea":         joined(oneOf(`\x`), several(0, 6, oneOf("00 61 61 62 25 5f 5c 7f c3a9 e9 ff"))),
	"date":          either(day, day, day, infinite),
	"time":          either(clock, oneOf("24:00")),
	"timetz":        joined(clock, oneOf("+00 -08 +05:30")),
	"timestamp":     either(joined(day, oneOf("␣"), clock), day, infinite),
	"timestamptz":   either(joined(day, oneOf("␣"), clock, oneOf("∅ -08")), day, infinite),
	"interval":      either(oneOf("0 1␣day 24:00 -1␣mon 1␣year␣-3␣days␣04:05:06.7 90␣min 100000␣years"), oneOf("1␣hour 1␣mon infinity -infinity")),
	"json":          document,
	"jsonb":         document,
	"_int4":         oneOf("{} {1} {1,2,3} {3,NULL,1,1} {{1,2},{3,4}} [0:1]={2,-1}"),
	"_text":         oneOf("{} {a} {0} {b,a} {b,a,-1} {é,NULL} {{a,1},{b,2}}"),
	"jsonpath":      joined(oneOf("∅ ∅ strict␣"), oneOf("$"), several(0, 2, oneOf(`.a .b .* [*] [0] [last] .** .size() .type() ?(@>0) ?(@==$a)`)), oneOf("∅ ∅ ∅ ==1 +1")),
	"oidvector":     oneOf("∅ 1 1␣2 23␣25␣0"),
	"pg_node_tree":  oneOf("∅"),
	"regnamespace":  oneOf("pg_catalog public 0 4294967295 nonesuch"),
	"regproc":       oneOf("0 4294967295 nonesuch"),
	"regprocedure":  oneOf("0 4294967295 nonesuch(int)"),
	"regrole":       oneOf("0 4294967295 nonesuch"),
	"regconfig":     oneOf("english english simple pg_catalog.english nonesuch"),
	"regdictionary": oneOf("english_stem simple nonesuch"),
	"tsvector":      several(0, 5, oneOf(`a:1␣ a:2A,4␣ b:2B␣ b:3␣ ab:5C,9␣ é␣ c:1,7A␣ 'a␣b':16383␣`)),
	"tsquery":       either(oneOf("∅ a a& (a"), joined(searchOperand, several(0, 3, joined(oneOf("& | <-> <2>"), searchOperand)))),
	"regtype":       oneOf("int4 text[] varchar(3) 0 4294967295 nonesuch"),
	"inet":          either(ipv4, ipv4, ipv6, joined(ipv4, oneOf("/0 /1 /8 /9 /24 /31 /32 /33")), joined(ipv6, oneOf("/0 /16 /64 /100 /128"))),
	"cidr": oneOf("0/0 10 10.1 10.1.2 10.128/9 128 192.168.1 192.168.1.128/25 224 255.255.255.255 0x0a01 10.1/8 " +
		"::/0 ::1 1::/16 1:2::/32 2001:db8:0:4::/64 ::ffff:1.2.3.0/120 ::1.2.3.4 8000::/1"),
	"macaddr":  oneOf("08:00:2b:01:02:03 8-0-2B-1-2-4 0800.2b01.0203 08002b:010203 ffffffffffff 0:0:0:0:0:0 108:0:0:0:0:0 nonesuch"),
	"macaddr8": oneOf("08:00:2b:01:02:03 08-00-2B-01-02-03-04-05 0800.2bff.fe01.0203 ffffffffffffffff 0000000000000000 08:00-2b:01:02:03"),
	"bit":      bitString,
	"varbit":   bitString,
	"money":    either(smallInteger, plainDecimal, plainDecimal, signed(56), oneOf("$1,234.565 (0.05) 1000 0.01 92233720368547758.07 -92233720368547758.08")),
	"tid":      joined(oneOf("("), oneOf("0 0 1 65536 -1 4294967295 4294967296"), oneOf(","), oneOf("0 1 2 65535 65536"), oneOf(")")),
	// Only these have the same age on any server.
	"xid":            oneOf("0 1 2 0x1 4294967296 a"),
	"xid8":           oneOf("0 1 12 13 14 20 010 0xff -1 4294967298 9223372036854775808 18446744073709551616 a"),
	"pg_snapshot":    snapshots,
	"txid_snapshot":  snapshots,
	"point":          joined(oneOf("("), coordinate, oneOf(","), coordinate, oneOf(")")),
	"int4range":      rangeOf(smallInteger, oneOf("4 7 7 10 12 2147483647")),
	"int8range":      rangeOf(either(smallInteger, oneOf("-9223372036854775808")), oneOf("5 10 9223372036854775807")),
	"numrange":       rangeOf(oneOf("-Infinity -1.5 0 1.0 1.00"), oneOf("1 2.50 1e30 Infinity NaN")),
	"daterange":      rangeOf(either(day, infinite), oneOf("2024-02-29 9999-12-31 5874897-12-31 infinity")),
	"tsrange":        timeRange,
	"tstzrange":      timeRange,
	"int4multirange": multirangeOf(either(shortRange, shortRange, shortRange, rangeOf(smallInteger, oneOf("10 12")))),
	"int8multirange": multirangeOf(shortRange),
	"nummultirange":  multirangeOf(shortRange),
	"datemultirange": multirangeOf(rangeOf(day, oneOf("9999-12-31"))),
	"tsmultirange":   multirangeOf(timeRange),
	"tstzmultirange": multirangeOf(timeRange),
	"mood":           oneOf("sad ok happy"),
	"regclass":       oneOf("0 7 4294967295 nonesuch"),
	"uuid":           oneOf("a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11 {C232AB009414-11EC-B3C8-9F6BDECED846} 00000000000000000000000000000000"),
}

var searchOperand = oneOf("a a b c !a a:* b:AB é (a|b) !(b<->c)")

var nearDay = oneOf("2024-03-09 2024-03-10␣02:30 2024-03-12 2024-01-31")

// overloadSamplers are argumentSamplers for one overload.
var overloadSamplers = map[string][]sampler{
	"generate_series timestamp":   {nearDay, nearDay, oneOf("1␣day 7␣hours 1␣mon -1␣day 0 infinity")},
	"generate_series timestamptz": {nearDay, nearDay, oneOf("1␣day 7␣hours 1␣mon -1␣day 0 infinity"), zoneName},
	"numeric numeric":             {nil, oneOf("-1 3 327686 65540 1310734 198659")},
	"varchar varchar":             {nil, oneOf("-1 5 6 9")},
	"bpchar bpchar":               {nil, oneOf("-1 5 6 9")},
	"interval interval":           {nil, oneOf("-1 2147418114 589823 402653185")},
	"bit bit":                     {nil, oneOf("-1 0 1 9 20")},
	"varbit varbit":               {nil, oneOf("-1 0 1 9 20")},
	"bit int4":                    {nil, oneOf("-1 0 1 9 32 70")},
	"bit int8":                    {nil, oneOf("-1 0 1 9 64 70")},
	"time time":                   {nil, precision},
	"timetz timetz":               {nil, precision},
	"timestamp timestamp":         {nil, precision},
	"timestamptz timestamptz":     {nil, precision},
}

// argumentSamplers serve the arguments that have a language of their own, or that would make a huge result. nil is the type's.
var argumentSamplers = map[string][]sampler{
	"~~ !~~ ~~* !~~* like notlike": {nil, likeText},
	"like_escape":                  {likeText, oneOf(`∅ a é \ % ab`)},
	"similar_to_escape":            {several(0, 8, oneOf(`a % _ ( ) [ ] ^ . $ \ # #" \" |`)), oneOf(`∅ # # \ é ab`)},
	"~ !~ ~* !~* substring":        {nil, regexpText},
	"regexp_like regexp_match regexp_matches regexp_split_to_array regexp_split_to_table": {nil, regexpText, flagText},
	"regexp_count regexp_instr regexp_substr":                                             {nil, regexpText, smallInteger, flagText, flagText, flagText},
	"regexp_replace":                        {nil, regexpText, several(0, 3, oneOf(`X \1 \2 \& \\ \`)), flagText, nil, flagText},
	"to_char":                               {nil, template},
	"to_number":                             {either(plainDecimal, several(0, 8, oneOf("1 2 0 34 . , - + ␣ < > $ th"))), template},
	"format":                                {several(0, 4, oneOf(`a %s %s %I %L %% % %1$s %2$ %5s %-5s %*s %*1$s %0$s 1 $ - *`))},
	"encode":                                {nil, oneOf("hex base64 escape HEX other")},
	"decode":                                {several(0, 5, oneOf(`61 YQ YWJj = == ␣ \\ \141 \ g é`)), oneOf("hex base64 escape")},
	"convert convert_from convert_to":       {nil, encodingName, encodingName},
	"normalize is_normalized":               {several(0, 3, oneOf("é e\u0301 ﬁ a")), oneOf("NFC NFD NFKC nfkd other")},
	"unistr":                                {several(0, 3, oneOf(`a \\ \0061 \u00e9 \+01D11E \U0001D11E \D834 \DD1E \0000 \+FFFFFF \`))},
	"parse_ident":                           {several(0, 5, oneOf(`a B é " "" "A" . . ␣ 1 $ (`))},
	"pg_size_bytes":                         {joined(either(plainDecimal, oneOf("∅ 1e2 1e . +1")), oneOf("∅ ␣"), oneOf("∅ B kB mb GB PB bytes x"))},
	"digest hmac":                           {nil, oneOf("md5 sha1 SHA256 sha512 other"), oneOf("md5 sha224 sha384 other")},
	"repeat lpad rpad":                      {nil, smallInteger},
	"round trunc":                           {nil, either(smallInteger, oneOf("20 40 -20 -2147483648"))},
	"avg":                                   {either(specials, plainDecimal)},
	"array_fill":                            {nil, oneOf("{} {2} {2,3} {0} {-1} {NULL}"), oneOf("{} {2} {0,-1}")},
	"extract date_part date_trunc":          {oneOf("year quarter month week day hour minute second microseconds epoch dow century timezone other"), nil, zoneName},
	"timezone":                              {either(zoneName, oneOf("+3 -02:30"))},
	"bool int2 int4 int8 numeric float8":    {either(numberText, signed(64), joined(signed(64), oneOf("0 _ x")))},
	"pg_input_is_valid pg_input_error_info": {numberText, oneOf("int2 bool numeric(2,1) varchar(2) int4[] uuid nonesuch")},
	"int4range int8range numrange daterange tsrange tstzrange": {nil, nil, oneOf("[] [) (] () [")},
	"set_masklen":                     {nil, oneOf("-2 -1 0 7 24 32 33 128")},
	"factorial":                       {either(smallInteger, oneOf("25 100 40000"))},
	"generate_series":                 {smallInteger, smallInteger, smallInteger},
	"percentile_cont percentile_disc": {oneOf("0 0.25 0.5 0.9 1 1.5 {0.5,0,NULL} {{1},{0.3}}")},
	"ntile":                           {smallInteger},
	"lag lead nth_value":              {nil, smallInteger},
	"array_sample":                    {nil, smallInteger},
	"current_setting":                 {oneOf("DateStyle timezone bytea_output no.such nonesuch")},
}

// sampleObjects are what the samplers name.
var sampleObjects = []string{
	"create type mood as enum ('sad', 'ok', 'happy')",
	"create table sample (a int4, b text)",
}

// concrete picks the name of a type for one that may be polymorphic.
func concrete(f *function.Function, t *types.Type) string {
	switch {
	case t.Is(types.Any):
		return "text"
	case t.Is(types.AnyArray), t.Is(types.AnyCompatibleArray):
		return "_int4"
	case t.Is(types.AnyEnum):
		return "mood"
	case t.Is(types.AnyRange):
		return "int4range"
	case t.Is(types.AnyMultirange):
		return "int4multirange"
	case t.IsPolymorphic() && (strings.Contains(f.Name, "populate_record") || f.Name == "#="):
		return "sample"
	case t.IsPolymorphic():
		return "int4"
	}
	return t.Name
}

// samplerOf returns nil for a type that has no sampler.
func samplerOf(name string) sampler {
	element, isArray := strings.CutPrefix(name, "_")
	if typeSamplers[name] != nil || !isArray || typeSamplers[element] == nil {
		return typeSamplers[name]
	}
	quoted := func(r *rand.Rand) string {
		return `"` + strings.NewReplacer(`"`, `\"`, `\`, `\\`).Replace(typeSamplers[element](r)) + `"`
	}
	return either(oneOf("{} {NULL}"), joined(oneOf("{"), quoted, several(0, 2, joined(oneOf(","), quoted)), oneOf("}")))
}

// sampleArguments makes the arguments of a call as SQL.
func sampleArguments(r *rand.Rand, f *function.Function) ([]string, error) {
	var special []sampler
	for names, samplers := range argumentSamplers {
		if slices.Contains(strings.Fields(names), cmp.Or(f.AliasOf, f).Name) {
			special = samplers
		}
	}
	if len(f.Args) > 0 && overloadSamplers[f.Name+" "+f.Args[0].Name] != nil {
		special = overloadSamplers[f.Name+" "+f.Args[0].Name]
	}
	var args []string
	for i, t := range f.Args {
		name := concrete(f, t)
		if name == "record" || name == "sample" {
			args = append(args, fmt.Sprintf("row(%s, %s::text)::%s", smallInteger(r), parser.QuoteLiteral(oneOf("∅ a é")(r)), name))
			continue
		}
		sample := samplerOf(name)
		if sample == nil {
			return nil, fmt.Errorf("%s%v: type %s needs a sampler", f.Name, f.Args, name)
		}
		text := sample(r)
		if builtin := types.ByName(name); builtin != nil && i < len(special) && special[i] != nil {
			// Overloads differ in what stands at a position, so a sample is used only where it suits the type.
			candidate := special[i](r)
			if _, err := builtin.ParseText(candidate, types.DefaultEnv()); err == nil {
				text = candidate
			}
		}
		args = append(args, parser.QuoteLiteral(text)+`::"`+name+`"`)
	}
	return args, nil
}

var snapshots = oneOf("12:12: 1:7: 3:20:3,7 12:20:13,15,15,18 12:16:14,13 0:1: 12:13:13 20:12: 12:20")
