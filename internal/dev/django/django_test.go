package django_test

import (
	"crypto/md5"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"webworks/internal/dev/django"
	"webworks/internal/dev/product"
	"webworks/schema"
)

const newPassword = "tr0ub4dor &3"

func TestFlow(t *testing.T) {
	admin := django.Start(t)
	task, err := os.ReadFile("testdata/users.task.json")
	if err != nil {
		t.Fatal(err)
	}
	p := product.New(t).WithEnv("ADMIN_PASSWORD="+django.Password, "NEW_PASSWORD="+newPassword)
	p.Write("task.json", string(task))
	seeded := admin.Users()

	p.JSON("exec", "task.json", "--var", "site="+admin.URL).WantBlocker(schema.ConfirmationRequired)
	before := admin.Users()
	added := slices.DeleteFunc(slices.Clone(before), func(u django.User) bool { return slices.Contains(seeded, u) })
	for i, u := range added {
		if salt := strings.Split(u.Hash, "$")[1]; u.Hash != fmt.Sprintf("md5$%s$%x", salt, md5.Sum([]byte(salt+newPassword))) {
			t.Errorf("%s has another password", u.Name)
		}
		added[i].Hash = ""
	}
	want := []django.User{{Name: "ada"}, {Name: "grace", Email: "grace@example.com", Staff: true, Groups: "Customers"}}
	if !slices.Equal(added, want) || len(before) != len(seeded)+2 {
		t.Fatalf("while the deletion waits, %d users became %d, and the new ones are %v, want %v", len(seeded), len(before), added, want)
	}

	r := p.JSON("resume", "--confirm", "delete").WantDone()
	wantCustomers(t, r, before)
	kept := slices.DeleteFunc(before, func(u django.User) bool { return u.Groups == "Interns" })
	if after := admin.Users(); !slices.Equal(after, kept) {
		t.Errorf("%d users are left, want the %d that are no interns", len(after), len(kept))
	}
}

func wantCustomers(t *testing.T, r product.Result, users []django.User) {
	t.Helper()
	type row struct {
		Username string
		Email    string `json:"Email address"`
	}
	var got, want []row
	for _, u := range users {
		if u.Groups == "Customers" {
			want = append(want, row{u.Name, u.Email})
		}
	}
	table, _ := r.Data.Get("customers")
	if err := json.Unmarshal([]byte(table.String()), &got); err != nil || !slices.Equal(got, want) {
		t.Errorf("want the database's %d customers, got %d (%v): %.600s", len(want), len(got), err, table.String())
	}
}
