package csv

import (
	"os"
	"strings"
	"testing"

	"qserver/internal/pgerr"
)

// expectSaid is expectAll for results that are followed by all their notices, as "NOTICE message HINT hint".
func expectSaid(t *testing.T, examples []example) {
	t.Helper()
	for _, e := range examples {
		var notices []string
		got, err := readNotifying(t, func(notice *pgerr.Error) {
			text := strings.NewReplacer(`file "a.csv", `, "", `file "a.csv": `, "").Replace(notice.Message)
			notices = append(notices, strings.TrimSuffix("\nNOTICE "+text+" HINT "+notice.Hint, " HINT "))
		}, e.options, e.content)
		got += strings.Join(notices, "")
		if err != nil {
			got = "ERROR " + err.Error() + " HINT " + pgerr.From(err).Hint
		}
		if !matches(got, e.want) || strings.Count(got, "NOTICE") != strings.Count(e.want, "NOTICE") {
			t.Errorf("%.200q with %q\n got: %.900q\nwant: %q", e.content, e.options, got, e.want)
		}
	}
}

func TestCleanFilesGetNoNotice(t *testing.T) {
	expectSaid(t, []example{
		{saved(clean, ","), "", cleanResult},
		{"1,Ann\n2,Bob\n", "", "...1|Ann\n2|Bob"},
		{"Title\n\nname,city\nAnn,Oslo\n\n", "skip=2&header=true&keep_blank_rows=false", "...\nAnn|Oslo"},
		{"a;b\n1.234,5;2024-01-02 03:04:05.123456000\n", "", "...\n1234.5|2024-01-02 03:04:05.123456"},
	})
}

func TestRowsThatMayBeDataAreRead(t *testing.T) {
	const asData = "\nNOTICE line 1: ... is assumed to be data...skip => 1 ..."
	expectSaid(t, []example{
		{"A1,,,\nA2,,,\nA3,Bob,Rome,x\nA4,Cy,Oslo,y\nA5,Di,Bern,z\n", "",
			"...\nA1|∅|∅|∅\nA2|∅|∅|∅\nA3|Bob|Rome|x\nA4|Cy|Oslo|y\nA5|Di|Bern|z" + asData},
		{"A1,,\nA2,Bob,gone\nA3,Cy,5\n", "", "...\nA1|∅|∅\nA2|Bob|gone\nA3|Cy|5" + asData},
		{"A1,gone\nA2,5\n", "", "...\nA1|gone\nA2|5" + asData},
		{"Al,,\nBob,Rome,x\nCy,Oslo,y\n", "", "...\nAl|∅|∅\nBob|Rome|x\nCy|Oslo|y" + asData},
		{"A1,,\n\nA2,Rome,x\nA3,Oslo,y\n", "",
			"...\nA1|∅|∅\nA2|Rome|x\nA3|Oslo|y" + asData + "\nNOTICE line 2: ..."},
		{"#1,,\n#2,Rome,x\nB,Oslo,y\n", "", "...\n#1|∅|∅\n#2|Rome|x\nB|Oslo|y" + asData},
		{"A1\nA2,Rome\nA3,Oslo\n", "", "ERROR ...line 2: the row has 2 fields..."},
		{"Al\nBob,Rome\nCy,Oslo\n", "null_padding=true", "...\nAl|∅\nBob|Rome\nCy|Oslo" + asData},
		{"id,v\n" + strings.Repeat("1,2;3;4\n", 20), "", "id int8|v text\n1|2;3;4\n..."},
	})
}

func TestPaddedTitleAboveTableOfText(t *testing.T) {
	const said = "\nNOTICE line 1: ...above the table\nNOTICE line 2: ... is assumed to be the header..."
	expectSaid(t, []example{
		{"Staff list,,\nname,city,rank\nAnn,Rome,dev\n", "", "name text|city text|rank text\nAnn|Rome|dev" + said},
		{"Staff;\r\nLast Name;E-mail\r\nLee;al@b.org\r\n", "", "last name text|e-mail text\nLee|al@b.org" + said},
		{"Ann Lee,,\nBob Ray,Kansas City,dev\nCy Orr,Oslo,ops\n", "", "ERROR ...line 2: ...may be data..."},
		{"Al,,\nBo,Ohio State,Mexico City\nCy,Iowa State,Quezon City\n", "",
			"...\nAl|∅|∅\nBo|...\nCy|...\nNOTICE line 1: ... is assumed to be data..."},
	})
}

func TestEachLineThatIsPassedOverGetsANotice(t *testing.T) {
	expectSaid(t, []example{
		{"sep=;\nSales;\n;\n# by Ann\nid;v\n1;2\n\n;\n3;4\nid;v\n5;6\n", "header=true", `id int8|v int8
1|2
3|4
5|6
NOTICE line 1: "sep=;" is passed over, as it is above the table
NOTICE line 2: "Sales;" is passed over, as it is above the table
NOTICE line 3: an empty row is passed over
NOTICE line 4: "# by Ann" is passed over, as it is above the table
NOTICE line 7: an empty row is passed over
NOTICE line 8: an empty row is passed over
NOTICE line 10: "id;v" is passed over, as it repeats the header`},
		{"```\nn\n1\n```\n", "", "n int8\n1\nNOTICE line 1: ...\nNOTICE line 4: ...below the table"},
		{"a,b\n" + strings.Repeat("\n", 150) + "1,2\n3,4\na,b\n", "header=true", "a int8|b int8\n1|2\n3|4" +
			strings.Repeat("\nNOTICE ...an empty row is passed over", 100) + "\nNOTICE line 154: ...repeats the header" +
			"\nNOTICE notices of empty lines that were passed over: 50 more are not shown"},
	})
}

func TestAssumptionsAreAnnounced(t *testing.T) {
	expectSaid(t, []example{
		{"Alice,Paris\nBob,Rome\n", "", "alice text|paris text\nBob|Rome\n" +
			`NOTICE line 1: "Alice,Paris" is assumed to be the header HINT Give header => false ...`},
		{"Peru,2023,2024\nChile,5,6\n", "", "...\nNOTICE line 1: ...assumed to be the header..."},
		{"Alice,Paris\nBob,Rome\n", "names=name,city",
			"name text|city text\nAlice|Paris\nBob|Rome\nNOTICE ...to be data..."},
		{"CITY,Name\nRome,Bob\n", "names=name,city", "city text|name text\nRome|Bob"},
		{"x,y\n1,Bob\n", "columns=n int4, s text", "n int4|s text\n1|Bob\nNOTICE ...assumed to be the header..."},
		{"yes,Ann\nno,Bob\n", "columns=b bool, s text", "b bool|s text\nt|Ann\nf|Bob"},
		{"'a','b'\n'x',1\n", "", "a text|b int8\nx|1\nNOTICE ...apostrophes..."},
		{"1,5;2,5\n3,5;4,5\n", "", "...\n3.5|4.5\nNOTICE ...possible delimiter HINT It is read with delimiter => ';'..."},
		{"a,b\n'x',1\n'y',2\n", "", "a text|b int8\n'x'|1\n'y'|2"},
		{"a\tb\nx\t1.234\n", "", "...x|1.234\nNOTICE ...decimal mark HINT ...thousands => '.'."},
		{"1,\"101,102\"\n2,\"205,301,999\"\n", "",
			"...\n1|101,102\n2|205,301,999\nNOTICE ...may be lists...thousands => ','."},
		{"a,b\n0.5,\"101,102\"\n", "", "...\n0.5|101,102\nNOTICE ...may be lists..."},
		{"a,b\n1,\"101,102\"\n", "thousands=,", "...\n1|101102"},
		{"a,b\n\"1,234.5\",\"101,102\"\n", "", "...\n1234.5|101102\nNOTICE ...is read as \"101102\"..."},
		{"v\n" + strings.Repeat("1\n", 2000) + "oops\n", "", "v text\n...\nNOTICE line 2002: \"oops\" makes column..."},
		{"a,v\n1,1\n2,gone\n3,2\n", "", "...\nNOTICE line 3: \"gone\" makes column \"v\" text...null_string => 'gone'."},
	})
}

func TestChangedValuesAreAnnounced(t *testing.T) {
	for value, notice := range map[string]string{
		"1|NA|NA":                     `line 3: "NA" in column "v" is read as NULL...null_string => ''`,
		"$5|$6":                       `line 2: "$5" in column "v" is read as "5"...types => 'v text'`,
		"1|2|5-":                      `"5-" in column "v" is read as "-5"`,
		"1,234,567":                   `is read as "1234567"`,
		"2024-01-02 10:00 CST":        `is read as "2024-01-02 16:00:00+00"`,
		"13/04/69":                    `is read as "2069-04-13"`,
		"2024-01-02 03:04:05.1234567": `is read as "2024-01-02 03:04:05.123457"`,
		"a| b| c":                     `line 3: " b" in column "v" is read as "b"...trim_spaces => false`,
	} {
		content := "n;v\n1;" + strings.ReplaceAll(value, "|", "\n1;") + "\n"
		expectSaid(t, []example{{content, "", "...\nNOTICE ..." + notice + "..."}})
	}
	expectSaid(t, []example{
		{"\"n\",\"s\"\n1,NA\n", "", "...1|∅\nNOTICE ...\"NA\" in column \"s\" is read as NULL..."},
		{"\"n\",\"s\"\n\"1\",\"\"\n", "", "...1|∅\nNOTICE ...is read as NULL...quoted_nulls => false..."},
	})
}

func TestFilesInCopysForm(t *testing.T) {
	const kept = "\nNOTICE line ...rows of NULLs...keep_blank_rows => false..."
	const passedOver = "\nNOTICE ...an empty row..."
	expectSaid(t, []example{
		{"1,x\n,\n2,y\n", "names=id,s", "id int8|s text\n1|x\n∅|∅\n2|y" + kept},
		{",\n1, x\n,\n2,y\n,\n", "columns=id int4, s text",
			"id int4|s text\n∅|∅\n1| x\n∅|∅\n2|y\n∅|∅" + kept},
		{"id,s\n1,\"\"\n2, x \n,\n", "", "id int8|s text\n1|\n2| x \n∅|∅" + kept},
		{"id,s\n1,x\n2, x \n", "trim_spaces=unless_copy", "id int8|s text\n1|x\n2| x "},
		{"id,s\n\"1\",\"\"\n", "", "id int8|s text\n1|"},
		{"item,n\nx,1\nTotal,1\n", "names=item,n", "...Total|1\nNOTICE line 3: the last row looks like totals..."},
		{"# c, a\nx,'q'\n5,y\n", "names=s,t", "s text|t text\n# c| a\nx|'q'\n5|y\nNOTICE ...to be data..."},
		{"'q',x\n", "names=s,t", "s text|t text\n'q'|x\nNOTICE ...to be data..."},
		{"1;2;3,x\n", "names=s,t", "s text|t text\n1;2;3|x\nNOTICE ...to be data...\nNOTICE ...delimiter..."},
		{"x,a\n1,b\n", "names=s,t&types=s text", "s text|t text\nx|a\n1|b\nNOTICE ...to be data..."},
		{"x,a\n1,b\n", "names=s,t&types=s int4", `ERROR file "a.csv" has no column "s"...skip => 1 ...`},
		{"id,s\n1,x\n,\n2,y\n", "", "id int8|s text\n1|x\n2|y" + passedOver},
		{"id,s\r\n1,x\r\n,\r\n", "names=id,s", "id int8|s text\n1|x" + passedOver},
	})
}

func TestWhatLoggersAndPublishersSave(t *testing.T) {
	const title = "\nNOTICE line 1: ...above the table"
	examples := []example{
		{"two-digit-year-first", "", "ERROR ...line 3: ...is ambiguous...date_order => 'ymd'."},
		{"two-digit-year-first", "date_order=ymd", "...\n2|2023-06-14 23:45:00|17.5\n3|2023-06-15 00:00:00|17.75\n..." +
			title + "\nNOTICE line 3: ..."},
		{"missing-marked-nd", "", "day date|yield numeric\n...\n1999-05-31|∅\n1999-06-01|10.5\nNOTICE line 4: ..."},
		{"logger-four-header-rows", "", "ERROR ...line 3: ...HINT Give header_rows => 3 ..."},
		{"logger-four-header-rows", "header_rows=3",
			"timestamp timestamp|record int8|airt_avg numeric|rain_tot numeric\n" +
				"2024-06-01 10:00:00|0|18.5|0\n2024-06-01 10:15:00|1|18.75|0.2\n2024-06-01 10:30:00|2|19.25|0" + title},
		{"report-read-as-one-column", "", "ERROR ...line 15: no table was found...skip => 14 ..."},
		{"columns-by-spaces", "",
			"column1 text\n10001 20240101 0005 -9999.0  81\n...0020     3.0  85\nNOTICE ...to be data..."},
		{"three-decimals-comma", "", "...\n2023-10-09 05:00:00|6.250|100.000\n2023-10-09 05:30:00|6.875|99.500\n" +
			"2023-10-09 06:00:00|7.125|98.750\nNOTICE ...decimal mark...\nNOTICE ...decimal mark..."},
		{"compact-time-with-colon", "", "time timestamp|...\n2020-03-01 00:10:00|0.0|4.5\n2020-03-01 01:10:00|0.0|4.25"},
	}
	for i := range examples {
		content, err := os.ReadFile("testdata/" + examples[i].content + ".csv")
		if err != nil {
			t.Fatal(err)
		}
		examples[i].content = string(content)
	}
	expectSaid(t, examples)
}
