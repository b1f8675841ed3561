package selectors

import (
	"fmt"
	"reflect"
	"strings"
	"testing"
)

func kinds(chain []Candidate) string {
	var names []string
	for _, c := range chain {
		names = append(names, string(c.Kind))
	}
	return strings.Join(names, " ")
}

func TestChainOrder(t *testing.T) {
	chain, err := Chain([]string{"coords=1,2", "text=a", "xpath=//a", "title=a", "label=a", "css=a", "id=a", "aria=a", "role=link"})
	if err != nil {
		t.Fatal(err)
	}
	var got string
	for _, c := range chain {
		got += fmt.Sprintf("%s%d ", c.Kind, c.Source)
	}
	if want := "aria7 role8 css5 id6 title3 label4 xpath2 text1 coords0 "; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestBareText(t *testing.T) {
	for want, texts := range map[string][]string{
		"aria data id name label placeholder alt title text css": {"Save", "Sign in", "h1", "Hello, world", "Größe"},
		"aria data id name css label placeholder alt title text": {
			"#save", ".a .b", "button[type='submit']", "article.Box-row", "ul > li", "li:nth-child(2n + 1)", "[hidden]", `a:not([href="a)"])`,
		},
		"aria data id name label placeholder alt title xpath text": {"//a", "./a", "(//a)[2]", "/html/body"},
		"aria data id name label placeholder alt title text": {
			"Name:", "Row 321", "foo=bar", "Save (draft", "it's", "Next >>", "More >> info", `"#save"`, `"css=a"`, `'//a'`,
			"Note:important", "[Click here]", "#1 seller", "$5.00", "/it's", "Name=Ada", "...",
		},
	} {
		for _, text := range texts {
			if chain, err := Chain([]string{text}); err != nil || kinds(chain) != want {
				t.Errorf("%s: got %q, %v; want %q", text, kinds(chain), err, want)
			}
		}
	}
}

func TestCandidate(t *testing.T) {
	for written, want := range map[string]Candidate{
		" text= Save ":              {Kind: Text, Value: "Save"},
		`text="a \"b\"\n\u00e9"`:    {Kind: Text, Value: "a \"b\"\né", Whole: true},
		`text=~"a"`:                 {Kind: Text, Value: "a"},
		`text="a" or "b"`:           {Kind: Text, Value: `"a" or "b"`},
		`title='C:\data'`:           {Kind: Title, Value: `C:\data`, Whole: true},
		"text=Next >>":              {Kind: Text, Value: "Next >>"},
		"data=data-qa=a=b":          {Kind: Data, Attribute: "data-qa", Value: "a=b"},
		`data="a=b"`:                {Kind: Data, Value: "a=b", Whole: true},
		"coords=10.5, 20":           {Kind: Coords, Value: "10.5, 20", X: 10.5, Y: 20},
		`css=a[title=":text( >>"]`:  {Kind: CSS, Value: `a[title=":text( >>"]`},
		`css=li:first-child .md\:w`: {Kind: CSS, Value: `li:first-child .md\:w`},
		`xpath=//a[.="\"]`:          {Kind: XPath, Value: `//a[.="\"]`},
		`"Save"`:                    {Kind: Aria, Value: "Save", Whole: true},
	} {
		if chain, err := Chain([]string{written}); err != nil || !reflect.DeepEqual(chain[0], want) {
			t.Errorf("%s: got %+v, %v", written, chain, err)
		}
	}
}

func TestRole(t *testing.T) {
	for value, want := range map[string]Candidate{
		`Button`:                              {Role: "button"},
		`button[name="a \"]"]`:                {Role: "button", Name: new(`a "]`)},
		`button [ name = 'it\'s' ] [exact]`:   {Role: "button", Name: new("it's"), Whole: true},
		`link[name=Ada's page][exact=false]`:  {Role: "link", Name: new("Ada's page")},
		`button[name=""]`:                     {Role: "button", Name: new(""), Whole: true},
		`heading[level=02]`:                   {Role: "heading", States: map[string]string{"level": "2"}},
		`checkbox[checked][disabled="false"]`: {Role: "checkbox", States: map[string]string{"checked": "true", "disabled": "false"}},
	} {
		want.Kind, want.Value = Role, value
		if chain, err := Chain([]string{"role=" + value}); err != nil || !reflect.DeepEqual(chain, []Candidate{want}) {
			t.Errorf("%s: got %+v, %v", value, chain, err)
		}
	}
}

var malformed = map[string]string{
	"": "empty", "text=": "empty", `label=" "`: "empty", "data=data-qa=": "empty",
	"role=buton": `did you mean "button"`, "role=input": `did you mean "textbox"`,
	`role=button "Save"`: "written like", `role=button[name="Save]`: "never closed", "role=button[name=Save": "never closed",
	`role=button[nme="a"]`: `did you mean "name"`, "role=button[name]": "no value", "role=button[exact]": "needs a name",
	"role=heading[level=x]": "whole number", "role=tab[selected=yes]": "true or false", "role=tab[name=a][name=b]": "twice",
	"role=button[name=/s(a/i]": "regular expression", `role=button[name="a"b"]`: "closing quote",
	"coords=1": "two numbers", "coords=-1,2": "two numbers", "coords=NaN,1": "two numbers",
	"css=a[href": "never closed", "css=a)": "closes nothing", "css=a >": "must follow", "css=//a": "xpath=",
	"css=#12": "digit", "css=[data-id=12]": "needs quotes", "a[href=/x]": "needs quotes", "button[type='submit": "never closed",
	"xpath=//a[1": "never closed", `//a[@id="x]`: "never closed",
	`button:contains("Save")`: ":has-text", "a:has-text(Save)": "in quotes", "li:first": "target.nth",
	"css=div >>": "part 2", "text=Save >> nth=x": "whole number", "role=row >> role=cel": `did you mean "cell"`,
	`css=a:not(b :text("x"))`: "no combinator", "css=a >> internal:role=button": "is not a kind",
}

func TestMalformed(t *testing.T) {
	for written, want := range malformed {
		if _, err := Chain([]string{written}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", written, err, want)
		}
	}
}

func TestWithKind(t *testing.T) {
	for _, c := range [][3]string{
		{"id", "save", "id=save"}, {"id", "#save", "css=#save"}, {"css", "css=a", "css=a"}, {"css", "text=a", "text=a"},
		{"text", "id=5", "text=id=5"}, {"text", "#save", "text=#save"}, {"role", `button[name="a"]`, `role=button[name="a"]`},
		{"data", "[data-testid='a']", "css=[data-testid='a']"}, {"name", "input[name=q]", "css=input[name=q]"},
		{"name", "user[name]", "name=user[name]"}, {"aria", `[aria-label="a"]`, `css=[aria-label="a"]`},
	} {
		if got := WithKind(Kind(c[0]), c[1]); got != c[2] {
			t.Errorf("%v: got %s", c, got)
		}
	}
}

func FuzzChain(f *testing.F) {
	for written := range malformed {
		f.Add(written)
	}
	f.Add(`role=button[name="a\n"][pressed=mixed]`)
	f.Fuzz(func(t *testing.T, written string) {
		chain, err := Chain([]string{written})
		if (err == nil) == (len(chain) == 0) {
			t.Fatalf("%d candidates with error %v", len(chain), err)
		}
		for _, c := range chain {
			if c.Value == "" || rank(c.Kind) == 0 {
				t.Fatalf("unusable candidate %+v", c)
			}
		}
	})
}
