// Package shop is a small web shop for the demo and the tests: search, product page, basket,
// checkout and confirmation. Like many real ones, it takes an order that is sent twice for two.
package shop

import (
	"embed"
	"html/template"
	"net/http"
	"slices"
	"strconv"
	"sync"
)

// Task is a task file that orders two kettles. It needs the variable "shop", the shop's origin,
// and asks before OrderStep.
//
//go:embed order.json
var Task string

// OrderStep is the id of the step of Task that places the order.
const OrderStep = "place-order"

//go:embed web
var web embed.FS

const firstOrder = 1001

// Order is an order as the server received it.
type Order struct {
	Number   int
	Name     string
	Email    string
	Address  string
	Delivery string
	Basket   Basket
}

// Shop is the shop's server.
type Shop struct {
	routes *http.ServeMux
	pages  *template.Template

	mu     sync.Mutex
	orders []Order
}

// New returns a shop with no orders.
func New() *Shop {
	s := &Shop{routes: http.NewServeMux(), pages: template.Must(template.ParseFS(web, "web/*.html"))}
	s.routes.Handle("GET /web/shop.css", http.FileServerFS(web))
	s.routes.HandleFunc("GET /{$}", s.showCatalogue)
	s.routes.HandleFunc("GET /products/{id}", s.showProduct)
	s.routes.HandleFunc("GET /basket", s.showWithBasket("basket"))
	s.routes.HandleFunc("POST /basket", s.setQuantity)
	s.routes.HandleFunc("GET /checkout", s.showWithBasket("checkout"))
	s.routes.HandleFunc("POST /orders", s.placeOrder)
	s.routes.HandleFunc("GET /orders/{number}", s.showOrder)
	return s
}

func (s *Shop) ServeHTTP(w http.ResponseWriter, r *http.Request) { s.routes.ServeHTTP(w, r) }

// Orders returns every order received so far.
func (s *Shop) Orders() []Order {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.orders)
}

type page struct {
	Title    string
	Query    string
	Basket   Basket
	Products []Product
	Product  Product
	Order    Order
}

func (s *Shop) show(w http.ResponseWriter, r *http.Request, name string, p page) {
	p.Basket = basketOf(r)
	w.Header().Set("Cache-Control", "no-store")
	if err := s.pages.ExecuteTemplate(w, name, p); err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
	}
}

func (s *Shop) showCatalogue(w http.ResponseWriter, r *http.Request) {
	query := r.FormValue("q")
	s.show(w, r, "catalogue", page{Title: "Coffee gear", Query: query, Products: search(query)})
}

func (s *Shop) showProduct(w http.ResponseWriter, r *http.Request) {
	product, ok := productByID(r.PathValue("id"))
	if !ok {
		http.NotFound(w, r)
		return
	}
	s.show(w, r, "product", page{Title: product.Name, Product: product})
}

func (s *Shop) showWithBasket(name string) http.HandlerFunc {
	title := map[string]string{"basket": "Your basket", "checkout": "Checkout"}[name]
	return func(w http.ResponseWriter, r *http.Request) { s.show(w, r, name, page{Title: title}) }
}

// setQuantity sets rather than adds, which makes the request safe to repeat.
func (s *Shop) setQuantity(w http.ResponseWriter, r *http.Request) {
	line, ok := parseLine(r.PostFormValue("product"), r.PostFormValue("quantity"))
	if !ok {
		http.Error(w, "Choose one of our products, and a quantity from 1 to 9.", http.StatusUnprocessableEntity)
		return
	}
	others := slices.DeleteFunc(basketOf(r), func(l Line) bool { return l.ID == line.ID })
	saveBasket(w, append(others, line))
	http.Redirect(w, r, "/basket", http.StatusSeeOther)
}

func (s *Shop) placeOrder(w http.ResponseWriter, r *http.Request) {
	order := Order{
		Name:     r.PostFormValue("name"),
		Email:    r.PostFormValue("email"),
		Address:  r.PostFormValue("address"),
		Delivery: r.PostFormValue("delivery"),
		// From the form, not the cookie, which the first of two equal requests would have emptied.
		Basket: parseBasket(r.PostFormValue("items")),
	}
	if len(order.Basket) == 0 || slices.Contains([]string{order.Name, order.Email, order.Address, r.PostFormValue("terms")}, "") {
		http.Error(w, "An order needs items, a name, an email, an address and the terms accepted.", http.StatusUnprocessableEntity)
		return
	}
	s.mu.Lock()
	order.Number = firstOrder + len(s.orders)
	s.orders = append(s.orders, order)
	s.mu.Unlock()
	saveBasket(w, nil)
	http.Redirect(w, r, "/orders/"+strconv.Itoa(order.Number), http.StatusSeeOther)
}

func (s *Shop) showOrder(w http.ResponseWriter, r *http.Request) {
	for _, order := range s.Orders() {
		if strconv.Itoa(order.Number) == r.PathValue("number") {
			s.show(w, r, "order", page{Title: "Order confirmed", Order: order})
			return
		}
	}
	http.NotFound(w, r)
}
