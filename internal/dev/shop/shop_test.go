package shop_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"webworks/internal/dev/shop"
)

func post(s *shop.Shop, form string) int {
	request := httptest.NewRequest(http.MethodPost, "/orders", strings.NewReader(form))
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	response := httptest.NewRecorder()
	s.ServeHTTP(response, request)
	return response.Code
}

// A shop that dropped the repeat would hide the very fault that tests use it to find.
func TestOrderSentTwiceCountsTwice(t *testing.T) {
	s := shop.New()
	const form = "items=gooseneck:2|mug:1&name=Ada&email=ada@example.com&address=London&terms=accepted"
	post(s, form)
	post(s, form)
	if orders := s.Orders(); len(orders) != 2 || orders[1].Number != 1002 || orders[1].Basket.Total().String() != "€112.00" {
		t.Errorf("got %+v", orders)
	}
}

func TestIncompleteOrderIsRefused(t *testing.T) {
	s := shop.New()
	status := post(s, "items=gooseneck:2&name=Ada&email=ada@example.com&address=London")
	if status != http.StatusUnprocessableEntity || len(s.Orders()) != 0 {
		t.Errorf("got status %d and %+v", status, s.Orders())
	}
}
