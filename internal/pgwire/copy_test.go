package pgwire

import "testing"

func TestBadCopyRowIsReportedBeforeTheDataEnds(t *testing.T) {
	client := startServer(t, "", Config{}).connect(t)
	run(t, client, "create table t (x int primary key)")
	const binaryHeader = "PGCOPY\n\xff\r\n\x00\x00\x00\x00\x00\x00\x00\x00\x00"
	for _, c := range []struct{ format, data, code string }{
		{"text", "x\n", "22P02"},
		{"text", "1\n2\tx\n3", "22P04"},
		{"csv", "1\n1\n\"", "23505"},
		{"binary", binaryHeader + "\x00\x01\xff\xff\xff\xff\x00", "23502"},
	} {
		result := client.Exec(t.Context(), "copy t from stdin (format "+c.format+")")
		_, err := client.Conn().Write([]byte("d" + withLength(c.data)))
		check(t, err)
		wantCode(t, result.Close(), c.code)
	}
}
