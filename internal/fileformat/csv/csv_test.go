package csv

import (
	"strings"
	"testing"

	"qserver/internal/parser"
)

func TestOptionsCanBeWrittenInSQL(t *testing.T) {
	for _, option := range Format.Options {
		for _, name := range append([]string{option.Name}, option.Aliases...) {
			if _, err := parser.Parse("select * from read_csv('a', " + name + " => 1)"); err != nil {
				t.Errorf("%s: %v", name, err)
			}
		}
	}
}

func TestDialects(t *testing.T) {
	expectAll(t, []example{
		{"a,b\n\"x\r\ny\",1\n\"\",2\n,3\n\" z \",4", "", "a text|b int8\nx\r\ny|1\n|2\n∅|3\n z |4"},
		{"a,b\n\"\",2\n", "quoted_nulls=true", "a text|b int8\n∅|2"},
		{"a,b\n5\" disk,1\n\"Big\" Joe,2\n", "", "a text|b int8\n5\" disk|1\n\"Big\" Joe|2"},
		{"a,b\n\"C:\\\",1\n\"x\\y\",2\n", "", "a text|b int8\nC:\\|1\nx\\y|2"},
		{"a,b\n\"x\\\", \\\\\",1\n", "", "a text|b int8\nx\", \\|1"},
		{"a,b\n'tis,1\n'em',2\n", "", "a text|b int8\n'tis|1\n'em'|2"},
		{"a,b\n\"=\"\"007\"\"\",=1+1\n", "", "a text|b text\n=\"007\"|=1+1"},
		{"id,tags\n1,a;b;c\n2,d;e;f\n", "", "id int8|tags text\n1|a;b;c\n2|d;e;f"},
		{"1,5;2,5\n3,5;4,5\n", "", "column1 numeric|column2 numeric\n1.5|2.5\n3.5|4.5"},
		{"name;price, net\nAnn;1,5\n", "", "name text|price, net numeric\nAnn|1.5"},
		{"a b\n1 2\n", "delimiter= ", "a int8|b int8\n1|2"},
		{"a,b\n1,2\n", "delimiter=", "a,b numeric\n1.2"},
		{"a\tb\n\"x\t1\n", "quote=&delimiter=\\t", "a text|b int8\n\"x|1"},
		{"a,b\n~x,y~,1\n", "quote=~", "a text|b int8\nx,y|1"},
		{"a,b\n1,2\n# \"note,\"x\n3,4\n", "comment=#", "a int8|b int8\n1|2\n3|4"},
		{"a,b\n x ,1\n", "trim_spaces=false", "a text|b int8\n x |1"},
		{"a\n1\n\n3\n\n", "", "a int8\n1\n∅\n3"},
		{"a\n1\n\n3\n\n", "keep_blank_rows=false", "a int8\n1\n3"},
		{"a,b\n1,2\n,\n\n", "keep_blank_rows=true", "a int8|b int8\n1|2\n∅|∅\n∅|∅"},

		{"temp\n21.500\n\n22.125\n", "", "temp numeric\n21.500\n∅\n22.125"},
		{"temp\n21,5\n22,3\n", "", "temp numeric\n21.5\n22.3"},
		{"Report\n\ntemp\n21,5\n22\n", "", "temp numeric\n21.5\n22"},
		{"name\nSmith, John\nDoe, Jane\n", "", "name text\nSmith, John\nDoe, Jane"},
		{"note\nhello\nworld\na;b\n", "", "note text\nhello\nworld\na;b"},
		{"Sales, 2024\n\nn\n1\n2\n", "", "n int8\n1\n2"},
		{"price, EUR\n1\n2\n3\n", "", "price, eur int8\n1\n2\n3"},
	})
}

func TestHeaders(t *testing.T) {
	expectAll(t, []example{
		{"1,Ann\n2,Bob\n", "", "column1 int8|column2 text\n1|Ann\n2|Bob"},
		{"1,Ann\n", "", "column1 int8|column2 text\n1|Ann"},
		{"1,,\n2,a,b\n3,c,d\n", "", "column1 int8|column2 text|column3 text\n1|∅|∅\n2|a|b\n3|c|d"},
		{"Ann,,\nBob,1,2\nCy,3,4\n", "header=false", "column1 text|column2 int8|column3 int8\nAnn|∅|∅\nBob|1|2\nCy|3|4"},
		{"Ann,,\nBob,1,2\nCy,3,4\n", "", "column1 text|column2 int8|column3 int8\nAnn|∅|∅\nBob|1|2\nCy|3|4"},
		{"Ann,NA\nBob,1\n", "", "column1 text|column2 int8\nAnn|∅\nBob|1"},
		{"007,1.5\n12,2.5\n", "", "column1 text|column2 numeric\n007|1.5\n12|2.5"},
		{"#ff0000,1\n#00ff00,2\n", "", "column1 text|column2 int8\n#ff0000|1\n#00ff00|2"},
		{"Readings\n\n1,2,3\n4,5,6\n", "", "column1 int8|column2 int8|column3 int8\n1|2|3\n4|5|6"},
		{"name,city\nAnn,Oslo\n", "", "name text|city text\nAnn|Oslo"},
		{"name,city,note\nAnn,,\nBob,Oslo,x\n", "", "name text|city text|note text\nAnn|∅|∅\nBob|Oslo|x"},
		{"People\nname,city\nAnn,Oslo\n", "", "name text|city text\nAnn|Oslo"},
		{"Our people,,\nwho,where,why\nAnn,Oslo,x\n", "", "ERROR ...line 2: ...skip => 1 ...header => false ..."},
		{"People,,\n,,\nname,city,note\nAnn,Oslo,x\n", "", "name text|city text|note text\nAnn|Oslo|x"},
		{"Ann,F\nBob,M\nCy,F\n", "", "column1 text|column2 text\nAnn|F\nBob|M\nCy|F"},
		{"Ann,ann@example.com\nBob,bob@example.com\n", "", "column1 text|column2 text\nAnn|...Bob|bob@example.com"},
		{"AB-123,x\nCD-456,y\n", "", "column1 text|column2 text\nAB-123|x\nCD-456|y"},
		{"Ann,Oslo\nBob,Rome\n", "header=false", "column1 text|column2 text\nAnn|Oslo\nBob|Rome"},
		{"1,2\n3,4\n", "header=true", "1 int8|2 int8\n3|4"},
		{"country,2023,2024\nPeru,5,6.5\n", "", "country text|2023 int8|2024 numeric\nPeru|5|6.5"},
		{"t,f\n1,2\n", "", "t int8|f int8\n1|2"},
		{"#,name\n1,Ann\n", "", "# int8|name text\n1|Ann"},
		{",a,A,\"Unit\n price\",É\n0,1,2,3,4\n", "", "column1 int8|a int8|a_2 int8|unit price int8|É int8\n0|1|2|3|4"},
		{"Title\n,a\n0,1\n", "", "column1 int8|a int8\n0|1"},
		{"a,b,\n1,2,x\n", "", "a int8|b int8|column3 text\n1|2|x"},
		{"Temp,a\n1,2\n", "keep_case=true", "Temp int8|a int8\n1|2"},
		{strings.Repeat("é", 40) + "\n1\n", "", strings.Repeat("é", 31) + " int8\n1"},
		{"Station:,Oslo\nDate:,2024-01-01\nid,v\n1,2\n", "", "id int8|v int8\n1|2"},
		{"Sales, by region\nname,n\nAnn,1\n", "", "name text|n int8\nAnn|1"},
		{"name,score\nAnn,absent\nBob,1\nCy,2\n", "", "name text|score text\nAnn|absent\nBob|1\nCy|2"},
		{"x,y\nid,v\n1,2\n", "skip=1", "id int8|v int8\n1|2"},
		{"A12,5\n13,6\n14,7\n", "", "column1 text|column2 int8\nA12|5\n13|6\n14|7"},
		{"id,1,2\n7,8,9\n", "", "id int8|1 int8|2 int8\n7|8|9"},
		{"size\nM\n42\n44\nL\n", "", "size text\nM\n42\n44\nL"},
		{"Ann,Oslo\nBob,Rome\n", "columns=name text, city text", "name text|city text\nAnn|Oslo\nBob|Rome"},
		{"Name,City\nBob,Rome\n", "columns=name text, city text", "name text|city text\nBob|Rome"},
		{"id,name\n--,----\n1,Ann\n", "", "ERROR ...line 2: ...header_rows => 2 ..."},
		{"Report\nvalue\n1\n2\n", "", "ERROR ...line 2: ...skip => 1 ..."},
		{"a,b\na,c\n", "", "a text|b text\na|c"},
		{"Staff, all offices\n\nname,city\nAnn,Oslo\n", "", "name text|city text\nAnn|Oslo"},
		{"Owner:,Ann\nUnit:,HR\n\nname,city\nAnn,Oslo\n", "", "name text|city text\nAnn|Oslo"},
		{"Exported,2024-01-01\nBy,Ann\nat,temp\n10:00,1.5\n11:00,2.5\n", "", "ERROR ...line 3: ...skip => 2 ..."},
		{"name,a,b\nAnn,1,2\nBob,ill,ill\nCy,3,4\nDi,5,6\n", "", "name text|a text|b text\nAnn|1|2\n..."},
		{"a,b\n1,2\n3,4\n,\nSource: a survey,\nSee also page 2,\n", "", "ERROR ...line 5: ...a note below the table...skip_footer => 2 ..."},
		{"name,n\n\nAnn Lee,1\n\nBob Ray,\n", "", "name text|n int8\nAnn Lee|1\nBob Ray|∅"},
		{"\"a\";\"b\";\n\"\";\"1\";\n", "", "a text|b int8\n∅|1"},
		{"All staff,\nwho,where\nAnn,Oslo\n", "", "ERROR ...line 2: ...skip => 1 ..."},
		{"```\ntemp\n1.5\n```\n", "", "temp numeric\n1.5"},
		{"a,b\n", "", "a text|b text"},
		{"Title\n\na,b\n", "", "a text|b text"},
		{"a,b", "types=b int4", "a text|b int4"},
		{"\n", "columns=a int4, b text", "a int4|b text"},
		{",\n,\n", "columns=a int4, b text", "a int4|b text\n∅|∅\n∅|∅"},
		{"", "", `ERROR file "a.csv" is empty...types => ...`},

		{"at,temp\n,°C\n08:00,1.5\n09:00,2\n", "", "ERROR ...line 2: ...second header...HINT Give header_rows => 2 ...skip => 1 ...header_rows => 1 ..."},
		{"at,temp\n,°C\n08:00,1.5\n", "header_rows=2", "at time|temp numeric\n08:00:00|1.5"},
		{"Station,Oslo\nHeight,12 m\n\nid,v\n1,2\n3,4\n", "", "ERROR ...line 4: ...skip => 3 ..."},
		{"item,n\nx,1\ny,2\nTotal,3\n\n", "", "ERROR ...line 4: the last row looks like totals...skip_footer => 1 ...skip_footer => 0 ..."},
		{"item,n\nx,1\ny,2\nTotal,3\n\n", "skip_footer=1", "item text|n int8\nx|1\ny|2"},
		{"item,n\nx,1\nTotal,3\n", "skip_footer=0", "item text|n int8\nx|1\nTotal|3"},
		{"item,n\nTotal,1\nTotal,3\n", "", "item text|n int8\nTotal|1\nTotal|3"},
	})
}

func TestWhatProgramsWrite(t *testing.T) {
	expectAll(t, []example{
		// R, psql's \copy, mysql -B, and files in which the same words are text.
		{"\"\",\"name\"\n\"1\",\"a\"\n\"2\",NA\n\"3\",\"NA\"\n", "", "column1 int8|name text\n1|a\n2|∅\n3|NA"},
		{"1\tAnn\n2\t\\N\n", "", "column1 int8|column2 text\n1|Ann\n2|∅"},
		{"name\tn\nNULL\t1\nBob\tNULL\n", "", "name text|n int8\nNULL|1\nBob|∅"},
		{"name\tn\nNULL\t1\nBob\tNULL\n", "all_text=true", "name text|n text\nNULL|1\nBob|NULL"},
		{"name,n\nNULL,1\nBob,\n", "", "name text|n int8\nNULL|1\nBob|∅"},
		{"\"country\",\"n\"\nNA,NA\nDE,1\n", "", "country text|n int8\nNA|∅\nDE|1"},

		{"at\tv\nx\t20.692\ny\t\nz\t17.550\n", "", "at text|v numeric\nx|20.692\ny|∅\nz|17.550"},
		{"at|v\nx|20.692\n", "", "at text|v numeric\nx|20.692"},
		{"at\tv\r\nx\t20.692\r\n", "", "at text|v numeric\nx|20.692"},
		{"at\tv\n15.01.2024\t20.692\n", "", "ERROR ...is ambiguous..."},
		{"at\tv\nx\t20.692\ny\t12\n", "", "ERROR ...is ambiguous..."},
		{"at\tv\nx\t20.000\n", "types=v int4", "ERROR ...is ambiguous..."},
		{"w\tv\n1,5\t20.692\n", "", "w numeric|v int8\n1.5|20692"},

		{"city,n\nA,\"45,100\"\nB,987\n", "", "ERROR ...is ambiguous..."},
		{"d,n\n1/15/2024,\"1,234\"\n", "", "ERROR ...is ambiguous..."},
		{"a,n\nx,\"$1,234\"\n", "", "a text|n int8\nx|1234"},
		{"city,n\nA,\"2,125\"\nB,3\n", "", "ERROR ...is ambiguous..."},
		{"city,n\nA,\"2,120\"\nB,0\n", "", "ERROR ...is ambiguous..."},
		{"city;n\nA;45,100\nB;987\n", "", "ERROR ...is ambiguous..."},
		{"a,n\nx,\" $1,200.50 \"\ny, $-   \nz, $(35.00)\n", "", "a text|n numeric\nx|1200.50\ny|0\nz|-35.00"},
		{"a;n\nx;1,50 €\ny;-   €\n", "", "a text|n numeric\nx|1.50\ny|0"},

		{"id,hash\n1,4567\n2,12e3\n", "", "id int8|hash text\n1|4567\n2|12e3"},
		{"id,v\n1,1e3\n2,12e+3\n", "", "id int8|v float8\n1|1000\n2|12000"},
		{"id,v\n1,12e3\n", "types=v float8", "id int8|v float8\n1|12000"},

		{"Serial,12345\nInterval,60\nTime,Temp\n10:00,1.5\n10:01,1.6\n", "", "ERROR ...line 3: the row looks like a header...skip => 2 ...header => false ..."},
		{"Serial,12345\nInterval,60\nTime,Temp\n10:00,1.5\n10:01,1.6\n", "skip=2", "time time|temp numeric\n10:00:00|1.5\n10:01:00|1.6"},
		{"a,b,c\n1,2,3\n4,5\n6,7\n", "", "ERROR ...line 3: ...HINT Give null_padding => true to fill such rows with NULLs."},
	})
}

func TestBrokenRows(t *testing.T) {
	expectAll(t, []example{
		{"a,b\n1,2\n3,4,5\n6,7\n", "", `ERROR file "a.csv", line 3: the row has 3 fields instead of 2...`},
		{"a,b\n1,2,3\n4,5,6\n", "", "ERROR ...line 2: the row has 3 fields instead of 2..."},
		{"a,b\nx,y,z\nu,v,w\n", "", "ERROR ...line 2: the row has 3 fields instead of 2..."},
		{"id,name,note\n1,Smith, John,\n2,Bob,x\n3,Cy,\n", "", "ERROR ...line 2: the row has 4 fields instead of 3..."},
		{"a,b,c,\n1,2,3,\n4,6,\n7,8,9,\n", "", "ERROR ...line 3: the row has 3 fields instead of 4..."},
		{"a,b\n1\n2\n3\n", "", "ERROR ...line 2: the row has 1 field instead of 2...null_padding => true..."},
		{"Ann\nBob,3\nCy,4\n", "", "ERROR ...line 2: the row has 2 fields instead of 1..."},
		{"a,b,c\n\"x\ny\",2,3\n4,5", "", "ERROR ...line 4: the row has 2 fields instead of 3 HINT The file may be truncated. Give skip_footer => 1 ..."},
		{"a,b,c\n1,2,3\n4\n", "null_padding=true", "a int8|b int8|c int8\n1|2|3\n4|∅|∅"},
		{"a,b\n1,2\n# note\n3,4\n", "", "ERROR ...line 3: ...comment => '#'..."},
		{"a,b\n1,\"x\n2,y\n", "", "ERROR ...line 2: a quote is never closed...quote => ''."},
		{"a,b\n1,\"x\n2,\"y\"\n", "", "ERROR ...line 2: a field in quotes goes on..."},
		{"a,b\n1,x\x00\n", "", "ERROR ...line 2: a NUL byte..."},
		{strings.Repeat("a,", maxFields+1), "", "ERROR ...line 1: the row has more than 16384 fields..."},

		{"a", "delimiter=||", "ERROR invalid option delimiter => '||'..."},
		{"a", "decimal_separator=,&thousands=,", "ERROR option decimal_separator => ',' conflicts with thousands => ','..."},
		{"a", "date_order=iso", "ERROR invalid option date_order..."},
		{"a", "sample_size=0", "ERROR invalid option sample_size..."},
	})
}

// TestGuessedTypes has the values of a column, and then its type and the values that are read.
func TestGuessedTypes(t *testing.T) {
	for values, want := range map[string]string{
		"0|-5|+7|9223372036854775807|-9223372036854775808": "int8|0|-5|7|9223372036854775807|-9223372036854775808",
		"1|9223372036854775808":                            "numeric|1|9223372036854775808",
		"0.5|.25|3|1.10":                                   "numeric|0.5|0.25|3|1.10",
		"1e3|2.5E-2|0.1|-0":                                "float8|1000|0.025|0.1|-0",
		"1,5E+03|2":                                        "float8|1500|2",
		"1e3|12345678901234567891":                         "numeric|1000|12345678901234567891",
		"1.5|NaN|-inf":                                     "float8|1.5|NaN|-Infinity",
		"1,234|1,234,567":                                  "int8|1234|1234567",
		"1,234|0,5":                                        "numeric|1.234|0.5",
		"1.234|1.234.567":                                  "int8|1234|1234567",
		"1.234|0.123":                                      "numeric|1.234|0.123",
		"5|(3)|7":                                          "int8|5|-3|7",
		"+44|+1":                                           "text|+44|+1",
		"5-|3-|4":                                          "text|5-|3-|4",
		"+44|-1":                                           "int8|44|-1",
		"5-|3.25-":                                         "numeric|-5|-3.25",
		"101,102|205,301,999":                              "text|101,102|205,301,999",
		"101,102|205,000,999":                              "int8|101102|205000999",
		"101 102|7":                                        "text|101 102|7",
		"101.102.103":                                      "text|101.102.103",
		"15.01.24|28.03.24":                                "date|2024-01-15|2024-03-28",
		"007|12":                                           "text|007|12",
		"+4930123456|+15551234567":                         "text|+4930123456|+15551234567",
		"555 123 456|555 123 457":                          "text|555 123 456|555 123 457",
		"192.168.100.200|10.100.100.100":                   "text|192.168.100.200|10.100.100.100",
		"(1)|(2)":                                          "text|(1)|(2)",
		"$5|€6":                                            "text|$5|€6",
		"5%|6 kg":                                          "text|5%|6 kg",
		"12|12a|NA":                                        "text|12|12a|NA",
		"1,2,3|4,5":                                        "text|1,2,3|4,5",
		"0x1F|1_000":                                       "text|0x1F|1_000",
		"NA|None|Nan":                                      "text|NA|None|Nan",
		"F|F":                                              "text|F|F",
		"yes|no":                                           "text|yes|no",
		"true|NA":                                          "bool|t|∅",
		"1.2.10|2.1.11":                                    "text|1.2.10|2.1.11",
		"5.1.24|15.11.24":                                  "date|2024-01-05|2024-11-15",
		"2024年1月15日|2024. 01. 16.|17 de enero de 2024":                       "date|2024-01-15|2024-01-16|2024-01-17",
		"20240115T083000|Mon Jan  8 08:30:00 2024":                           "timestamp|2024-01-15 08:30:00|2024-01-08 08:30:00",
		"Mon Jan 15 2024 08:30:00 GMT+0100 (Central European Standard Time)": "timestamptz|2024-01-15 07:30:00+00",
		"12-34-56|20-00-00":                        "text|12-34-56|20-00-00",
		"03.04.2024":                               "date|2024-04-03",
		"03/03/2024|4/4/2024":                      "date|2024-03-03|2024-04-04",
		"13/04/69|03/04/70":                        "date|2069-04-13|1970-04-03",
		"99-01-15|03-04-05":                        "date|1999-01-15|2003-04-05",
		"March 3rd, 2024|1. Dez. 2024|2024-Jan-05": "date|2024-03-03|2024-12-01|2024-01-05",
		"2024-01-15|0000-00-00|NaT|NaN|infinity":   "date|2024-01-15|∅|∅|∅|infinity",
		"2024-01-15T08:30:00Z|2024-01-15 08:30:00.25+0530|2024-01-15 08:30 GMT+2|Mon, 15 Jan 2024 08:30:00 EST": "timestamptz|" +
			"2024-01-15 08:30:00+00|2024-01-15 03:00:00.25+00|2024-01-15 06:30:00+00|2024-01-15 13:30:00+00",
		"2024-01-15 12:05 AM|2024-01-15 12 PM": "timestamp|2024-01-15 00:05:00|2024-01-15 12:00:00",
		"2024-01-15 10:00-11:00":               "text|2024-01-15 10:00-11:00",
		"8:30|5:05 PM|23:59:59.5":              "time|08:30:00|17:05:00|23:59:59.5",
		"25:30|8:30":                           "text|25:30|8:30",
	} {
		expect(t, "v "+strings.ReplaceAll(want, "|", "\n"), "delimiter=;&header_rows=1", "v\n"+strings.ReplaceAll(values, "|", "\n"))
	}
}

func TestAmbiguity(t *testing.T) {
	expectAll(t, []example{
		{"n,d\n1,03/03/2024\n2,03/04/2024\n", "", `ERROR file "a.csv", line 3: "03/04/2024" in column "d" is ambiguous...date_order => 'dmy' or date_order => 'mdy'.`},
		{"d\n03/04/2024\n", "date_order=mdy", "d date\n2024-03-04"},
		{"d\n24/04/03\n", "date_order=ymd", "d date\n2024-04-03"},
		{"d\n23-Jun-14\n", "date_order=ymd", "d date\n2023-06-14"},
		{"d\n15-01-24\n", "", "ERROR ...is ambiguous...date_order => 'ymd'."},
		{"d,e\n03/04/2024,13/04/2024\n", "", "d date|e date\n2024-04-03|2024-04-13"},
		{"d\n13/04/2024\n04/13/2024\n", "", "ERROR ...line 3: ...another order...types => 'd text'."},
		{"d\n13/04/2024\n", "date_order=mdy", "ERROR ...line 2: ...another order..."},
		{"d\n2024-01-01\n2024-02-30\n", "", "ERROR ...line 3: ...does not exist..."},
		{"a;v\nx;1.234\n", "", `ERROR ...line 2: "1.234" in column "v" is ambiguous...decimal_separator => '.' or decimal_separator => ','.`},
		{"a,v\nx,\"1,234\"\n", "", "ERROR ...line 2: ...is ambiguous..."},
		{"a,v\nx,1.234\n", "", "a text|v numeric\nx|1.234"},
		{"a;v\n0,5;1.234\n", "", "a numeric|v int8\n0.5|1234"},
		{"a,v\n\"1,2\",1.234\n", "", "ERROR ...line 2: ...is ambiguous..."},
		{"a,v\n0.5,\"1,234\"\n", "", "a numeric|v int8\n0.5|1234"},
		{"a;v\nx;1.234\n", "decimal_separator=,", "a text|v int8\nx|1234"},
		{"a;v\nx;1.234\n", "thousands=,", "a text|v numeric\nx|1.234"},
		{"a;v\nx;1 234\n", "thousands=", "a text|v text\nx|1 234"},
		{"a;v\nx;1.5\ny;2,5\n", "", "ERROR ...line 3: ...another decimal mark..."},
	})
}

func TestGivenTypes(t *testing.T) {
	expectAll(t, []example{
		{"a;b;c\n007;1.234,5;2,5\n12,0;NA;1e2\n", "types=a int2, b money, c float4", "a int2|b numeric|c float4\n7|1234.50|2.5\n12|∅|100"},
		{"a,b\n 1.50 ,NA\n", "types=a text, b varchar", "a text|b varchar\n 1.50 |NA"},
		{"a, b\n1, x\n", "types=b text", "a int8|b text\n1|x"},
		{"a,b,c\n13/01/2024 00:00,20240115,yes\n", "types=a date, b date, c bool", "a date|b date|c bool\n2024-01-13|2024-01-15|t"},
		{"a,b,c\nx,\"{1,2}\",1 day\n,NULL,\n", "types=a char3, b _int4, c interval", "a bpchar|b _int4|c interval\nx  |{1,2}|1 day\n∅|∅|∅"},
		{"a,b\n45306,45306.3541666667\n", "types=a date, b timestamp", "a date|b timestamp\n2024-01-15|2024-01-15 08:30:00"},
		{"Temp,b\n1,2\n", "types=Temp numeric", "temp numeric|b int8\n1|2"},
		{"a,b\n1,2\n", "all_text=true&types=b int4", "a text|b int4\n1|2"},
		{"a,b\n-999,NA\n1,\n", "null_string=-999", "a int8|b text\n∅|NA\n1|"},
		{"a,b\n1,x\n", "columns=n int4, s text", "n int4|s text\n1|x"},
		{"1,x,\n", "columns=n int4, s text", "n int4|s text\n1|x"},
		{"a,b\n1,x\n", "columns=n int4", `ERROR file "a.csv" has 2 columns, but the column definition list has 1...`},
		{"a\n1\n", "types=z text", `ERROR file "a.csv" has no column "z"...`},
		{"a\n1\n70000\n", "types=a int2", `ERROR ...line 3: "70000" in column "a" does not fit the type smallint...`},
		{"a\n$5\n€6\n", "types=a int4", "ERROR ...line 3: ...does not fit..."},
		{"a\n1.5\n", "types=a int4", "ERROR ...line 2: ...does not fit..."},
		{"a\n2024-01-15 08:30\n", "types=a date", "ERROR ...line 2: ...does not fit the type date..."},
		{"a\n2024-01-15 08:30+02\n", "types=a timestamp", "ERROR ...line 2: ...does not fit..."},
		{"a\n03 04 2024\n", "types=a date", "ERROR ...line 2: ...is ambiguous..."},
	})
}

// farDown returns a file whose last line, 30002, is past the sample and past the first block.
func farDown(usual, last string) string {
	return "note;v\n" + strings.Repeat("some filler of a row;"+usual+"\n", 30_000) + "x;" + last + "\n"
}

func TestFarDown(t *testing.T) {
	expectAll(t, []example{
		{farDown("03/04/2024", "13/04/2024"), "", "note text|v date\nsome filler of a row|2024-04-03\n...x|2024-04-13"},
		{farDown("1.234", "0,5"), "", "note text|v numeric\nsome filler of a row|1234\n...x|0.5"},
		{farDown("", "5"), "", "note text|v int8\n...x|5"},
		{farDown("1", "1 000"), "", "...x|1000"},
		{farDown("a", "caf\xe9"), "", "ERROR ...line 30002: byte 0xe9 ...encoding => 'windows-1252'."},
		{farDown("a", "caf\xe9"), "encoding=windows-1252", "...x|café"},
		{farDown("23.06.14", "23.06.15"), "", "ERROR ...line 2: ...is ambiguous...date_order => 'ymd'."},
		{farDown("23.06.14", "24.06.14"), "", "...x|2014-06-24"},
		{farDown("1", "1.5"), "sample_size=all", "note text|v numeric\n...x|1.5"},
		{farDown("1", "1,234"), "", "ERROR ...line 30002: ...is ambiguous..."},
		{farDown("2024-01-01", "03/04/2024"), "", "ERROR ...line 30002: ...is ambiguous..."},
		{farDown("03.04.2024", "04.13.2024"), "", "ERROR ...line 30002: ...another order..."},
		{"v\n" + strings.Repeat("1\n", 2000) + strings.Repeat("x\n", 9), "", "v text\n...x"},
		{farDown("1", "1;2"), "", "ERROR ...line 30002: the row has 3 fields..."},
		{farDown("é", "\xe9"), "", "ERROR ...line 30002: byte 0xe9..."},
		{farDown("a", `"say \"hi\""`), "", `ERROR ...line 30002: ...escape => '\'...`},
		{farDown("1", "2") + "Total;3\nend\n", "skip_footer=2", "...\nx|2"},
	})
	for _, c := range []struct{ usual, last, sqlName, name string }{
		{"1", "1.5", "numeric", "numeric"},
		{"1", "99999999999999999999", "numeric", "numeric"},
		{"1", "007", "text", "text"},
		{"1.5", "007", "text", "text"},
		{"1", "$5", "text", "text"},
		{"1", "+4930123456", "text", "text"},
		{"1e3", "9007199254740993", "numeric", "numeric"},
		{"true", "maybe", "text", "text"},
		{"2024-01-01", "2024-01-01 08:30:00", "timestamp without time zone", "timestamp"},
		{"2024-01-01 08:30:00", "2024-01-01 08:30:00+00", "timestamp with time zone", "timestamptz"},
	} {
		content := farDown(c.usual, c.last)
		expect(t, `ERROR file "a.csv", line 30002: "`+c.last+`" in column "v" ...HINT Give types => 'v `+c.sqlName+"'.", "", content)
		expect(t, "...x|"+c.last, "types=v "+c.name, content)
	}
}

func TestSeveralFiles(t *testing.T) {
	expect(t, "a numeric|b text\n1|x\n2.5|y", "", "a,b\n1,x\n", "", "Title\n\nB;A\r\ny;2,5\r\n", "a,b\n")
	expect(t, "d date|n int8\n2024-04-03|1\n2024-04-13|2", "", "d,n\n03/04/2024,1\n", "d,n\n13/04/2024,2\n")
	expect(t, "d date\n2024-04-13\n2024-04-14", "", "d\n13/04/2024\n", "d\n04/14/2024\n")
	expect(t, `ERROR file "c.csv", line 2: ...is ambiguous...`, "", "d\n13/04/2024\n", "d\n04/14/2024\n", "d\n03/04/2024\n")
	expect(t, "column1 int8|column2 text\n1|∅\n2|x", "", "1,\n", "2,x\n")
	expect(t, `ERROR file "b.csv" has a column "c", but "a.csv" does not HINT Give union_by_name => true...`, "", "a,b\n1,2\n", "a,c\n3,4\n")
	expect(t, `ERROR file "a.csv" has a column "b", but "b.csv" does not...`, "", "a,b\n1,2\n", "a\n3\n")
	expect(t, "a int8|b int8|c text\n1|2|∅\n3|∅|x", "union_by_name=true", "a,b\n1,2\n", "a,c\n3,x\n")
	expect(t, `ERROR file "a.csv" has a header, but "b.csv" has none...`, "", "a,b\n1,2\n", "3,4\n")
	expect(t, `ERROR file "a.csv" has 2 columns, but "b.csv" has 3...`, "", "1,2\n", "3,4,5\n")
}
