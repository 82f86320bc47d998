// Package conninfo reads and writes libpq's connection strings. Unlike a driver's parser it adds nothing from the
// environment or from files, so a string that is stored means the same whoever runs the server.
package conninfo

import (
	"maps"
	"net/url"
	"slices"
	"strings"

	"qserver/internal/pgerr"
)

// Settings are the values of a connection string, by their keywords.
type Settings map[string]string

var keywords = strings.Fields(`host hostaddr port dbname user password passfile require_auth channel_binding
	connect_timeout client_encoding options application_name fallback_application_name keepalives keepalives_idle
	keepalives_interval keepalives_count tcp_user_timeout replication gssencmode sslmode requiressl sslnegotiation
	sslcompression sslcert sslkey sslpassword sslcertmode sslrootcert sslcrl sslcrldir sslsni requirepeer
	ssl_min_protocol_version ssl_max_protocol_version krbsrvname gsslib gssdelegation service target_session_attrs
	load_balance_hosts`)

const blanks = " \t\n\r\v\f"

// IsURL reports whether a connection string has the form of a URL.
func IsURL(text string) bool {
	return strings.HasPrefix(text, "postgres://") || strings.HasPrefix(text, "postgresql://")
}

// Parse reads a URL, or keyword=value pairs. An error quotes nothing of a string that may have a password.
func Parse(text string) (Settings, error) {
	p := parser{settings: Settings{}}
	p.isSecret = strings.Contains(strings.ToLower(text), "pass") || strings.Contains(text, "@")
	if IsURL(text) {
		return p.settings, p.url(text)
	}
	return p.settings, p.pairs(text)
}

type parser struct {
	settings Settings
	isSecret bool
}

func malformed(format string, args ...any) error {
	return pgerr.New(pgerr.SyntaxError, "invalid connection string syntax: "+format+"\n", args...)
}

func (p parser) quoted(word string) string {
	if p.isSecret {
		return "<redacted>"
	}
	return `"` + word + `"`
}

func (p parser) set(keyword, value string) error {
	if !slices.Contains(keywords, keyword) {
		return malformed("invalid connection option %s", p.quoted(keyword))
	}
	p.settings[keyword] = value
	return nil
}

func (p parser) pairs(text string) error {
	for text = strings.TrimLeft(text, blanks); text != ""; text = strings.TrimLeft(text, blanks) {
		end := strings.IndexAny(text+" ", "="+blanks)
		keyword := text[:end]
		rest, hasValue := strings.CutPrefix(strings.TrimLeft(text[end:], blanks), "=")
		if !hasValue {
			return malformed(`missing "=" after %s in connection info string`, p.quoted(keyword))
		}
		value, rest, isClosed := cutValue(strings.TrimLeft(rest, blanks))
		if !isClosed {
			return malformed("unterminated quoted string in connection info string")
		}
		if err := p.set(keyword, value); err != nil {
			return err
		}
		text = rest
	}
	return nil
}

func cutValue(text string) (value, rest string, isClosed bool) {
	text, isQuoted := strings.CutPrefix(text, "'")
	var read []byte
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\':
			if i++; i < len(text) {
				read = append(read, text[i])
			}
		case isQuoted && c == '\'', !isQuoted && strings.IndexByte(blanks, c) >= 0:
			return string(read), text[i+1:], true
		default:
			read = append(read, c)
		}
	}
	return string(read), "", !isQuoted
}

// url reads postgres://user:password@host:port,host:port/dbname?keyword=value. Package url takes only one host.
func (p parser) url(text string) error {
	_, text, _ = strings.Cut(text, "://")
	var login string
	if at := strings.IndexAny(text, "@/"); at >= 0 && text[at] == '@' {
		login, text = text[:at], text[at+1:]
	}
	text, query, _ := strings.Cut(text, "?")
	if strings.Contains(text, "@") {
		// The rest of a password would be taken for a host or a database, and be shown in errors as one.
		return malformed(`"@" and "/" in a URL's user, password or database must be written as %%40 and %%2F`)
	}
	addresses, database, _ := strings.Cut(text, "/")
	user, password, _ := strings.Cut(login, ":")
	var hosts, ports []string
	for address := range strings.SplitSeq(addresses, ",") {
		port := ""
		if colon := strings.LastIndexByte(address, ':'); colon > strings.LastIndexByte(address, ']') {
			address, port = address[:colon], address[colon+1:]
		}
		hosts, ports = append(hosts, strings.Trim(address, "[]")), append(ports, port)
	}
	pairs := [][2]string{
		{"user", user}, {"password", password}, {"dbname", database},
		{"host", strings.Join(hosts, ",")}, {"port", strings.Join(ports, ",")},
	}
	pairs = slices.DeleteFunc(pairs, func(pair [2]string) bool { return pair[1] == "" })
	for _, parameter := range strings.FieldsFunc(query, func(r rune) bool { return r == '&' }) {
		keyword, value, hasValue := strings.Cut(parameter, "=")
		if !hasValue {
			return malformed(`missing key/value separator "=" in URI query parameter: %s`, p.quoted(keyword))
		}
		if parameter == "ssl=true" {
			keyword, value = "sslmode", "require"
		}
		pairs = append(pairs, [2]string{keyword, value})
	}
	for _, pair := range pairs {
		value, err := url.PathUnescape(pair[1])
		if err != nil || strings.ContainsRune(value, 0) {
			return malformed("invalid percent-encoded token: %s", p.quoted(pair[1]))
		}
		if err := p.set(pair[0], value); err != nil {
			return err
		}
	}
	return nil
}

var escaper = strings.NewReplacer(`\`, `\\`, `'`, `\'`)

// Pairs returns the settings as keyword=value pairs, password and all.
func (s Settings) Pairs() string {
	var pairs []string
	for _, keyword := range slices.Sorted(maps.Keys(s)) {
		value := s[keyword]
		if value == "" || strings.ContainsAny(value, `\'`+blanks) {
			value = "'" + escaper.Replace(value) + "'"
		}
		pairs = append(pairs, keyword+"="+value)
	}
	return strings.Join(pairs, " ")
}
