package gitea_test

import (
	"os"
	"strings"
	"testing"

	"webworks/internal/dev/gitea"
	"webworks/internal/dev/product"
	"webworks/schema"
)

func TestFlow(t *testing.T) {
	g, err := gitea.Start(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(g.Close)
	p := product.New(t).WithEnv(gitea.PasswordVariable + "=" + gitea.Password)
	if err := gitea.WriteTask(p.Dir); err != nil {
		t.Fatal(err)
	}

	wantQuestion(t, p.JSON("exec", gitea.TaskFile, "--var", "site="+g.URL), gitea.MergeStep, "merge")
	if r, err := g.Repository(t.Context()); err != nil || len(r.Pulls) != 1 || r.Pulls[0].Merged {
		t.Fatalf("want one open pull request while the merge waits, got %+v, %v", r, err)
	}

	wantQuestion(t, p.JSON("resume", "--confirm", gitea.MergeStep), gitea.DeleteStep, "delete")
	if _, err := g.Repository(t.Context()); err != nil {
		t.Fatalf("want the repository while its deletion waits: %v", err)
	}
	if g.Judge(t.Context(), p.Dir) == nil {
		t.Fatal("the judge passes an unfinished flow")
	}

	p.JSON("resume", "--confirm", gitea.DeleteStep).WantDone()
	if err := g.Judge(t.Context(), p.Dir); err != nil {
		t.Errorf("%v\nGitea's log: %s", err, g.Log())
	}
}

func wantQuestion(t *testing.T, r product.Result, step string, class schema.Class) {
	t.Helper()
	r.WantBlocker(schema.ConfirmationRequired)
	if r.Blocker.StepID != step || r.Blocker.Draft.Class != class {
		t.Fatalf("want step %s to ask about a %s, from %s", step, class, r.Output)
	}
}

func TestManualShowsTheTestedTask(t *testing.T) {
	manual, err := os.ReadFile("../../../docs/gitea.md")
	if err != nil {
		t.Fatal(err)
	}
	if !strings.Contains(string(manual), "```json\n"+gitea.Task+"```\n") {
		t.Errorf("docs/gitea.md differs from %s; copy the task into it", gitea.TaskFile)
	}
}
