package main

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"strconv"
	"strings"
	"time"
)

// The sizes of the bytes suite's tables at scale 1.
const (
	orderRows    = 300_000
	pageViewRows = 500_000
	articleRows  = 30_000
)

// author makes up text whose words are as unevenly used as those of a language.
type author struct {
	*rand.Rand
	vocabulary []string
	rank       *rand.Zipf
}

func newAuthor() *author {
	const words = 20_000
	a := &author{Rand: rand.New(rand.NewPCG(7, 8))}
	a.rank = rand.NewZipf(a.Rand, 1.1, 2, words-1)
	for rank := range words {
		word := ""
		for range 1 + a.IntN(1+len(strconv.Itoa(rank))/2) {
			word += a.oneOf("t", "s", "r", "n", "l", "d", "c", "m", "p", "b", "th", "st", "gr", "w", "f", "h") +
				a.oneOf("e", "a", "o", "i", "u", "ea", "ou", "e") + a.oneOf("", "", "n", "r", "s", "t", "l", "ng")
		}
		a.vocabulary = append(a.vocabulary, word)
	}
	return a
}

func (a *author) oneOf(choices ...string) string { return choices[a.IntN(len(choices))] }

func (a *author) words(count int, separator string) string {
	words := make([]string, count)
	for i := range words {
		words[i] = a.vocabulary[a.rank.Uint64()]
	}
	return strings.Join(words, separator)
}

func (a *author) prose(sentences int) string {
	var text strings.Builder
	for range sentences {
		sentence := a.words(5+a.IntN(15), " ")
		text.WriteString(strings.ToUpper(sentence[:1]) + sentence[1:] + ". ")
	}
	return strings.TrimSpace(text.String())
}

func (a *author) uuid() string {
	return fmt.Sprintf("%08x-%04x-4%03x-%04x-%012x",
		a.Uint32(), a.IntN(1<<16), a.IntN(1<<12), 1<<15+a.IntN(1<<14), a.Int64N(1<<48))
}

func generateDocuments(folder string, scale int) error {
	a := newAuthor()
	table := func(name string, rows int, row func(number int) []string) error {
		return writeTable(folder, name, func(out io.Writer) {
			lines := csv.NewWriter(out)
			for number := range rows * scale {
				_ = lines.Write(row(number)) // writeTable's flush reports the error
			}
			lines.Flush()
		})
	}
	return errors.Join(
		table("orders", orderRows, a.orders(orderRows*scale/5)),
		table("page_views", pageViewRows, a.pageViews()),
		table("articles", articleRows, func(id int) []string {
			digest := fmt.Sprintf("%016x%016x", a.Uint64(), a.Uint64())
			return []string{strconv.Itoa(id), digest, a.prose(1), a.prose(3 + a.IntN(50))}
		}),
	)
}

func stampAfter(elapsed time.Duration) string {
	return time.Date(2024, 1, 1, 0, 0, 0, 0, time.UTC).Add(elapsed).Format("2006-01-02 15:04:05.000")
}

func (a *author) orders(customerCount int) func(int) []string {
	type customer struct{ id, email, address string }
	customers := make([]customer, customerCount)
	for i := range customers {
		customers[i] = customer{
			id:    a.uuid(),
			email: fmt.Sprintf("%s%d@%s", a.words(2, "."), a.IntN(100), a.oneOf("example.com", "mail.example.org")),
			address: fmt.Sprintf("%d %s %s, %s %05d",
				1+a.IntN(999), a.words(2, " "), a.oneOf("Street", "Road", "Avenue"), a.words(1, ""), a.IntN(100_000)),
		}
	}
	var elapsed time.Duration
	return func(int) []string {
		var (
			items []string
			cents int
			note  string
		)
		for range 1 + a.IntN(4) {
			product, quantity := int(a.rank.Uint64()), 1+a.IntN(3)
			price := 99 + product*7919%200*100
			cents += price * quantity
			items = append(items, fmt.Sprintf(`{"sku": "SKU-%06d", "name": "%s", "price": %.2f, "quantity": %d}`,
				product, a.vocabulary[product], float64(price)/100, quantity))
		}
		if a.IntN(4) == 0 {
			note = a.prose(1 + a.IntN(3))
		}
		elapsed += time.Duration(a.IntN(60_000)) * time.Millisecond
		c := customers[a.IntN(len(customers))]
		return []string{
			a.uuid(), c.id, stampAfter(elapsed), c.email, c.address,
			a.oneOf("paid", "shipped", "delivered", "returned"),
			fmt.Sprintf("%.2f", float64(cents)/100), "[" + strings.Join(items, ", ") + "]", note,
		}
	}
}

func (a *author) pageViews() func(int) []string {
	type session struct{ id, agent, page string }
	var (
		open    [500]session
		elapsed time.Duration
	)
	return func(int) []string {
		s := &open[a.IntN(len(open))]
		if s.id == "" || a.IntN(8) == 0 {
			system := a.oneOf("Windows NT 10.0; Win64; x64", "X11; Linux x86_64", "Linux; Android 14; K")
			*s = session{id: a.uuid(), agent: fmt.Sprintf(
				"Mozilla/5.0 (%s) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/%d.0.%d.0 Safari/537.36",
				system, 110+a.IntN(15), 6000+a.IntN(20))}
		}
		referrer := s.page
		s.page = fmt.Sprintf("https://shop.example.com/%s/%s?item=%d",
			a.oneOf("products", "search", "blog", "help"), a.words(1+a.IntN(4), "-"), a.IntN(1_000_000))
		properties := fmt.Sprintf(`{"width": %s, "scroll": %d, "campaign": "%s", "variants": ["%s", "%s"]}`,
			a.oneOf("390", "1280", "1440", "1920"), a.IntN(101), a.words(1, ""),
			a.oneOf("a", "b"), a.oneOf("old", "new"))
		elapsed += time.Duration(a.IntN(200)) * time.Millisecond
		spent := strconv.Itoa(int(3000 * a.ExpFloat64()))
		return []string{stampAfter(elapsed), s.id, s.page, referrer, s.agent, properties, spent}
	}
}
