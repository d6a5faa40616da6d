package web

import "fmt"

// chartBar is one bar of a chart. Its label and value are written beside it, so the drawing needs no other text.
type chartBar struct {
	Label, Value, Note, URL string
	// Tone is the bar's class.
	Tone string
	Size int64
	// From and Length place the bar on the chart's axis, as SVG percentages.
	From, Length string
}

// scaleBars fits bars to one axis, which includes zero.
func scaleBars(bars []chartBar) []chartBar {
	var low, high int64
	for _, bar := range bars {
		low, high = min(low, bar.Size), max(high, bar.Size)
	}
	percent := func(size int64) string { return fmt.Sprintf("%.2f%%", 100*float64(size)/float64(max(1, high-low))) }
	for i, bar := range bars {
		bars[i].From, bars[i].Length = percent(min(bar.Size, 0)-low), percent(max(bar.Size, -bar.Size))
	}
	return bars
}
