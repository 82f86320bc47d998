package main

import (
	"fmt"
	"html"
	"math"
	"slices"
	"strings"
)

// The chart has its own background, so it reads alike on light and dark pages. Its colours suit colour-blind readers.
const (
	chartWidth, chartLeft, chartRight, chartTop, chartBottom = 720, 170, 60, 84, 34

	barStep, barHeight = 20, 13

	paper, ink, gridColour = "#ffffff", "#1f2328", "#d8dee4"
	winColour, lossColour  = "#0072b2", "#d55e00"
)

// chart returns an SVG of qserver's time over a peer's for each query. The axis
// is logarithmic and as long on either side, so twice as slow looks as large as twice as fast.
func (r *report) chart(peer string) string {
	column := slices.Index(r.systems, peer)
	lines, doublings := append(slices.Clone(r.queries), r.geometricMean(), r.load), 1
	ratioOf := func(line timing) float64 { return float64(line.times[0]) / float64(line.times[column]) }
	for _, line := range lines {
		doublings = max(doublings, int(math.Ceil(math.Abs(math.Log2(ratioOf(line))))))
	}
	xOf := func(ratio float64) float64 {
		return chartLeft + (chartWidth-chartLeft-chartRight)*(1+math.Log2(ratio)/float64(doublings))/2
	}
	bottom, title := chartTop+barStep*len(lines), fmt.Sprintf("%s: qserver's time / %s's", r.title, peer)

	var svg strings.Builder
	text := func(x float64, y int, anchor, style, words string) {
		fmt.Fprintf(&svg, `<text x="%.1f" y="%d" text-anchor="%s" %s>%s</text>`+"\n",
			x, y, anchor, style, html.EscapeString(words))
	}
	fmt.Fprintf(&svg,
		`<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" viewBox="0 0 %[1]d %[2]d" role="img" font-family="sans-serif" font-size="12" fill="%s">`+"\n",
		chartWidth, bottom+chartBottom, ink)
	fmt.Fprintf(&svg, `<title>%s</title>`+"\n"+`<rect width="100%%" height="100%%" rx="8" fill="%s"/>`+"\n",
		html.EscapeString(title), paper)
	text(16, 26, "start", `font-size="15" font-weight="bold"`, title)
	text(16, 45, "start", "", r.method())
	text(xOf(1)-10, chartTop-12, "end", `font-weight="bold" fill="`+winColour+`"`, "qserver is faster")
	text(xOf(1)+10, chartTop-12, "start", `font-weight="bold" fill="`+lossColour+`"`, peer+" is faster")
	for power := -doublings; power <= doublings; power++ {
		x, label, colour := xOf(math.Exp2(float64(power))), fmt.Sprint(1<<max(power, -power)), gridColour
		if power < 0 {
			label = "1/" + label
		} else if power == 0 {
			colour = ink
		}
		fmt.Fprintf(&svg, `<path d="M%.1f %dV%d" stroke="%s"/>`+"\n", x, chartTop-4, bottom, colour)
		text(x, bottom+18, "middle", "", label)
	}
	for i, line := range lines {
		ratio, y, style := ratioOf(line), chartTop+i*barStep, ""
		name := strings.Trim(line.name, "*")
		if name != line.name {
			style = `font-weight="bold"`
		}
		colour, anchor, gap := winColour, "end", -5.0
		if ratio > 1 {
			colour, anchor, gap = lossColour, "start", 5
		}
		fmt.Fprintf(&svg, `<rect x="%.1f" y="%d" width="%.1f" height="%d" fill="%s"/>`+"\n",
			min(xOf(1), xOf(ratio)), y, math.Abs(xOf(ratio)-xOf(1)), barHeight, colour)
		text(16, y+barHeight-2, "start", style, name)
		text(xOf(ratio)+gap, y+barHeight-2, anchor, style, fmt.Sprintf("%.2f", ratio))
	}
	return svg.String() + "</svg>\n"
}
