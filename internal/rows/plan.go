package rows

import (
	"cmp"
	"fmt"

	"webworks/runner"
)

// Planned is a row as a request of its own, for a front end that keeps its own record of rows.
type Planned struct {
	Request runner.Request
	Line    int
	// Key is the value of the key column, if there is one.
	Key string
	// Identity stays the same when the file is sorted or added to. Two equal rows have two.
	Identity string
}

// Plan reads and checks the rows, and writes nothing.
func Plan(dir string, request runner.Request, options Options) ([]Planned, error) {
	name, _ := request.Identity()
	b := &Batch{dir: dir, request: request, options: options, name: name}
	if err := b.read(); err != nil {
		return nil, err
	}
	var planned []Planned
	seen := map[string]int{}
	for _, r := range b.rows {
		known := cmp.Or(r.Key, r.Content)
		seen[known]++
		planned = append(planned, Planned{b.requestFor(r), r.Line, r.Key, fmt.Sprint(seen[known], " ", known)})
	}
	return planned, b.check()
}
