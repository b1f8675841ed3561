package shop

import (
	"fmt"
	"slices"
	"strings"
)

// Cents is an amount of money.
type Cents int

func (c Cents) String() string { return fmt.Sprintf("€%d.%02d", c/100, c%100) }

// Product is something for sale.
type Product struct {
	ID    string
	Name  string
	About string
	Price Cents
	// Drawing is an SVG path on a 48 by 48 grid.
	Drawing string
}

var catalogue = []Product{
	{"gooseneck", "Gooseneck kettle", "A slow, exact pour from 0.9 litres of brushed steel.", 4900,
		"M17 17h14l3 21H14zM21 17v-3h6v3M15 33c-8 0-3-14-10-15M32 20h8l3 12"},
	{"stovetop", "Stovetop kettle", "Two litres of enamel, with a whistle.", 3450,
		"M11 38c0-24 26-24 26 0zM15 25c-3-20 21-20 18 0M35 29l7-7M24 20v-3"},
	{"dripper", "Ceramic dripper", "Makes one or two cups. Takes size 02 filters.", 2200,
		"M10 13h26l-9 20h-8zM13 37h20M19 33v4M27 33v4M34 17c9 0 6 10-4 10"},
	{"grinder", "Hand grinder", "Steel burrs and forty steps, from espresso to press.", 6800,
		"M16 17h14v24H16zM16 30h14M23 17v-5h14M37 12V7"},
	{"mug", "Stoneware mug", "Holds 300 ml and its heat.", 1400,
		"M13 19h19v15q0 4-4 4H17q-4 0-4-4zM32 23c9 0 9 10 0 10M19 14V9M26 14V9"},
	{"scale", "Brewing scale", "Tenths of a gram, with a timer.", 3900,
		"M9 28h30v10H9zM12 24h24M24 24v4M19 33h10M18 24l-2-11h16l-2 11"},
}

func search(query string) []Product {
	query = strings.ToLower(strings.TrimSpace(query))
	return slices.DeleteFunc(slices.Clone(catalogue), func(p Product) bool {
		return !strings.Contains(strings.ToLower(p.Name), query)
	})
}

func productByID(id string) (Product, bool) {
	if i := slices.IndexFunc(catalogue, func(p Product) bool { return p.ID == id }); i >= 0 {
		return catalogue[i], true
	}
	return Product{}, false
}
