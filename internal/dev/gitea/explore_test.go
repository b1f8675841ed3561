package gitea_test

import (
	"flag"
	"regexp"
	"strings"
	"testing"

	"webworks/internal/dev/gitea"
	"webworks/internal/dev/product"
	"webworks/internal/dev/soak"
)

var replays = flag.Int("replays", 1, "how often the saved exploration is replayed")

// The flow is explored with the live commands, saved, and replayed unedited on a fresh Gitea.
func TestSavedExplorationReplays(t *testing.T) {
	soak.Further(t)
	first, err := gitea.Start(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	p := product.New(t).WithEnv(gitea.PasswordVariable + "=" + gitea.Password)
	var confirms []string
	func() {
		defer first.Close()
		if err := gitea.WriteTask(p.Dir); err != nil {
			t.Fatal(err)
		}
		p.Run("open", first.URL+"/user/login", "--goal", "Take a repository through its life", "--done-when", `{"text_contains": "has been deleted"}`).WantExit(0)
		for _, action := range gitea.Exploration {
			if o := p.Run(append([]string{"act"}, action...)...); o.Exit == 4 {
				p.Run(append([]string{"act", "--confirm"}, action...)...).WantExit(0)
			} else {
				o.WantExit(0)
			}
		}
		saved := p.Run("save", "saved.json").WantExit(0).Stdout
		for _, id := range strings.Split(regexp.MustCompile(`asks before (.*)`).FindStringSubmatch(saved)[1], ", ") {
			confirms = append(confirms, "--confirm", id)
		}
		p.Run("close").WantExit(0)
		if err := first.Judge(t.Context(), p.Dir); err != nil {
			t.Fatal(err)
		}
	}()

	for range *replays {
		t.Run("replay", func(t *testing.T) {
			g, err := gitea.StartAt(t.Context(), strings.TrimPrefix(first.URL, "http://"))
			if err != nil {
				t.Fatal(err)
			}
			t.Cleanup(g.Close)
			fresh := product.New(t).WithEnv(gitea.PasswordVariable + "=" + gitea.Password)
			if err := gitea.WriteTask(fresh.Dir); err != nil {
				t.Fatal(err)
			}
			fresh.Write("saved.json", p.Read("saved.json"))
			fresh.JSON(append([]string{"exec", "saved.json"}, confirms...)...).WantDone()
			if err := g.Judge(t.Context(), fresh.Dir); err != nil {
				t.Error(err)
			}
		})
	}
}
