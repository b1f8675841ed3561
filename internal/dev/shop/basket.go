package shop

import (
	"net/http"
	"strconv"
	"strings"
)

// Line is a quantity of one product.
type Line struct {
	Product
	Quantity int
}

// Total is the line's price.
func (l Line) Total() Cents { return l.Price * Cents(l.Quantity) }

// Basket is what a visitor has chosen. It lives in a session cookie.
type Basket []Line

// Total is the basket's price.
func (b Basket) Total() (total Cents) {
	for _, line := range b {
		total += line.Total()
	}
	return total
}

// Count is the number of items.
func (b Basket) Count() (count int) {
	for _, line := range b {
		count += line.Quantity
	}
	return count
}

// String gives the basket as the cookie and the order form hold it: "gooseneck:2|mug:1".
func (b Basket) String() string {
	var lines []string
	for _, line := range b {
		lines = append(lines, line.ID+":"+strconv.Itoa(line.Quantity))
	}
	return strings.Join(lines, "|")
}

func parseBasket(text string) (basket Basket) {
	for entry := range strings.SplitSeq(text, "|") {
		id, quantity, _ := strings.Cut(entry, ":")
		if line, ok := parseLine(id, quantity); ok {
			basket = append(basket, line)
		}
	}
	return basket
}

func parseLine(id, quantity string) (Line, bool) {
	product, known := productByID(id)
	n, err := strconv.Atoi(quantity)
	return Line{product, n}, known && err == nil && n >= 1 && n <= 9
}

func basketOf(r *http.Request) Basket {
	cookie, err := r.Cookie("basket")
	if err != nil {
		return nil
	}
	return parseBasket(cookie.Value)
}

func saveBasket(w http.ResponseWriter, basket Basket) {
	http.SetCookie(w, &http.Cookie{Name: "basket", Value: basket.String(), Path: "/", HttpOnly: true, SameSite: http.SameSiteLaxMode})
}
