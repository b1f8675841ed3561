package web

import (
	"net/http"

	"webworks/internal/export/scripts"
)

// inCase serves what a function makes of the case that the path names.
func (s server) inCase(do func(*scripts.Case, *http.Request) (any, error)) route {
	return func(w http.ResponseWriter, r *http.Request) error {
		c, err := scripts.OpenIn(s.Root, r.PathValue("id"))
		if err != nil {
			return err
		}
		defer func() { _ = c.Close() }()
		answer, err := do(c, r)
		if err != nil {
			return err
		}
		return writeJSON(w, http.StatusOK, answer)
	}
}

func listScripts(c *scripts.Case, _ *http.Request) (any, error) { return c.List() }

func readScript(c *scripts.Case, r *http.Request) (any, error) { return c.Read(r.PathValue("step")) }

func solidifyScript(c *scripts.Case, r *http.Request) (any, error) {
	return c.Solidify(r.PathValue("step"))
}

func replaceScript(c *scripts.Case, r *http.Request) (any, error) {
	const form = `{"content": "…"}`
	var body struct{ Content *string }
	if err := readJSON(r, &body, form); err != nil {
		return nil, err
	}
	if body.Content == nil {
		return nil, refuse(http.StatusBadRequest, "the body must be %s", form)
	}
	return c.Replace(r.PathValue("step"), *body.Content)
}
