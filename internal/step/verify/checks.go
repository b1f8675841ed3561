package verify

import (
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"webworks/internal/page/script"
	"webworks/internal/secret"
	"webworks/internal/step/failure"
	"webworks/internal/step/locate"
	"webworks/schema"
	"webworks/selectors"
)

func (c *Condition) addressChecks(v *schema.Verify) (checks []check) {
	onURL := func(name string, want *string, holds func(address string) bool) {
		if want != nil {
			checks = append(checks, check{name, *want, func(f *Facts) (verdict, string) {
				return verdictOf(holds(f.URL) || holds(decodeURL(f.URL))), f.URL
			}})
		}
	}
	onURL("url_contains", v.URLContains, func(address string) bool {
		return holdsWords(address, wordsOf(v, "url_contains", *v.URLContains))
	})
	onURL("url_equals", v.URLEquals, func(address string) bool { return SameURL(address, *v.URLEquals) })
	if v.URLMatches != nil {
		pattern, err := regexp.Compile(*v.URLMatches)
		if err != nil {
			c.err = failure.Final(schema.VerificationFailed, "url_matches is not an RE2 pattern: %v", err)
		}
		onURL("url_matches", v.URLMatches, func(address string) bool { return pattern.MatchString(address) })
	}
	if want := v.TitleContains; want != nil {
		checks = append(checks, check{"title_contains", *want, func(f *Facts) (verdict, string) {
			return verdictOf(holdsWords(Collapse(f.Title), wordsOf(v, "title_contains", Collapse(*want)))), f.Title
		}})
	}
	return checks
}

// SameURL compares two addresses, for which a root's slash is optional.
func SameURL(a, b string) bool {
	rooted := func(address string) string {
		if u, err := url.Parse(address); err == nil && u.Host != "" && u.Path == "" {
			u.Path = "/"
			return u.String()
		}
		return address
	}
	return rooted(a) == rooted(b)
}

func decodeURL(address string) string {
	if plain, err := url.PathUnescape(address); err == nil {
		return plain
	}
	return address
}

func (c *Condition) contentChecks(v *schema.Verify) (checks []check) {
	onText := func(name string, text *string, wanted bool) {
		if text == nil {
			return
		}
		i := len(c.texts)
		c.texts = append(c.texts, wordsOf(v, name, *text))
		checks = append(checks, check{name, *text, func(f *Facts) (verdict, string) {
			switch {
			case f.texts[i]:
				return verdictOf(wanted), "visible"
			case !f.whole:
				return unknown, "a frame has not loaded"
			}
			return verdictOf(!wanted), "not visible"
		}})
	}
	onText("text_contains", v.TextContains, true)
	onText("text_absent", v.TextAbsent, false)

	onCount := func(name, expected, selector string, presence script.Presence, low, high int) {
		q, err := locate.NewQuery(presence, "", selector)
		if err != nil {
			c.err = err
		}
		i := len(c.queries)
		c.queries = append(c.queries, q)
		expected = strings.Replace(expected, selector, selectors.Plain(selector), 1)
		checks = append(checks, check{name, expected, func(f *Facts) (verdict, string) {
			n := f.counts[i]
			// A frame that has not loaded can only add matches.
			if !f.whole && (n < low || high >= 0 && n <= high) {
				return unknown, fmt.Sprintf("%s, and a frame has not loaded", Matches(n))
			}
			return verdictOf(n >= low && (high < 0 || n <= high)), Matches(n)
		}})
	}
	if s := v.ElementVisible; s != nil {
		onCount("element_visible", *s, *s, script.AsVisible, 1, -1)
	}
	// What a modal dialog stands in front of has not gone away.
	if s := v.ElementHidden; s != nil {
		onCount("element_hidden", *s, *s, script.AsShown, 0, 0)
	}
	if s := v.ElementPresent; s != nil {
		onCount("element_present", *s, *s, script.AsPresent, 1, -1)
	}
	if n := v.ElementCount; n != nil {
		low, high, words := bounds(n)
		onCount("element_count", words+" of "+n.Selector, n.Selector, script.AsShown, low, high)
	}
	return checks
}

// Matches spells a number of matches.
func Matches(n int) string {
	if n == 1 {
		return "1 match"
	}
	return fmt.Sprintf("%d matches", n)
}

// bounds returns the range of a count, in which -1 means no limit.
func bounds(n *schema.CountCheck) (low, high int, words string) {
	high = -1
	var parts []string
	if n.Min != nil {
		low, parts = *n.Min, append(parts, fmt.Sprint("at least ", *n.Min))
	}
	if n.Max != nil {
		high, parts = *n.Max, append(parts, fmt.Sprint("at most ", *n.Max))
	}
	if n.Equals != nil {
		low = max(low, *n.Equals)
		if high < 0 || *n.Equals < high {
			high = *n.Equals
		}
		parts = append(parts, fmt.Sprint("exactly ", *n.Equals))
	}
	return low, high, strings.Join(parts, " and ")
}

func (c *Condition) targetChecks(v *schema.Verify) (checks []check) {
	onTarget := func(name, expected string, test func(*script.TargetState) (verdict, string)) {
		c.needsTarget = true
		checks = append(checks, check{name, expected, func(f *Facts) (verdict, string) {
			if f.Target == nil {
				return unknown, "the target is gone"
			}
			return test(f.Target)
		}})
	}
	if want := v.ElementValue; want != nil {
		onTarget("element_value", *want, func(t *script.TargetState) (verdict, string) {
			if t.Value == nil {
				return unknown, "it is not a field"
			}
			labelled := len(t.Selected) == 1 && t.Selected[0].Label == Collapse(*want)
			return verdictOf(labelled || Collapse(*t.Value) == Collapse(*want)), ShownValue(t)
		})
	}
	if want := v.ElementText; want != nil {
		c.needsText = true
		onTarget("element_text", *want, func(t *script.TargetState) (verdict, string) {
			return verdictOf(Collapse(t.Text) == Collapse(*want)), t.Text
		})
	}
	if want := v.ElementChecked; want != nil {
		onTarget("element_checked", strconv.FormatBool(*want), func(t *script.TargetState) (verdict, string) {
			if t.Checked == "" {
				return unknown, "it cannot be checked"
			}
			return verdictOf(t.Checked == strconv.FormatBool(*want)), t.Checked
		})
	}
	if want := v.ElementEnabled; want != nil {
		onTarget("element_enabled", strconv.FormatBool(*want), func(t *script.TargetState) (verdict, string) {
			return verdictOf(t.Enabled == *want), strconv.FormatBool(t.Enabled)
		})
	}
	if want := v.Attribute; want != nil {
		i := len(c.attributes)
		c.attributes = append(c.attributes, want.Name)
		onTarget("attribute", want.Name+"="+want.Equals, func(t *script.TargetState) (verdict, string) {
			switch got := t.Attributes[i]; {
			case got == nil:
				return no, "no such attribute"
			case t.Password && want.Name == "value":
				return verdictOf(*got == want.Equals), secret.Placeholder
			default:
				return verdictOf(Collapse(*got) == Collapse(want.Equals)), want.Name + "=" + *got
			}
		})
	}
	return checks
}

// ShownValue returns the value of a field as evidence may show it.
func ShownValue(t *script.TargetState) string {
	if t.Password && *t.Value != "" {
		return secret.Placeholder
	}
	return *t.Value
}

// outcomeChecks are the keys about what the step brought in.
func outcomeChecks(v *schema.Verify) (checks []check) {
	if want := v.MinResults; want != nil {
		checks = append(checks, check{"min_results", strconv.Itoa(*want), func(f *Facts) (verdict, string) {
			return verdictOf(f.Results >= *want), strconv.Itoa(f.Results)
		}})
	}
	if want := v.Download; want != nil {
		expected := strings.TrimSpace(fmt.Sprintf("%s above %d bytes", want.Extension, want.SizeGT))
		checks = append(checks, check{"download", expected, func(f *Facts) (verdict, string) {
			if f.File == nil {
				return no, "no finished download"
			}
			suffix := "." + strings.ToLower(strings.TrimPrefix(want.Extension, "."))
			named := want.Extension == "" || strings.HasSuffix(strings.ToLower(f.File.Path), suffix)
			observed := fmt.Sprintf("%s of %d bytes", f.File.Extension, f.File.Size)
			return verdictOf(named && f.File.Size > want.SizeGT), observed
		}})
	}
	if want := v.Response; want != nil {
		expected := want.Method + " " + want.URLContains
		if want.Status != 0 {
			expected += fmt.Sprint(" ", want.Status)
		}
		checks = append(checks, check{"response", Collapse(expected), func(f *Facts) (verdict, string) {
			return answered(want, wordsOf(v, "response", want.URLContains), f)
		}})
	}
	return checks
}

// answered looks for a response. With no status given, one that reports an error does not count.
func answered(want *schema.ResponseCheck, address script.Words, f *Facts) (verdict, string) {
	observed := "no such response"
	for _, r := range slices.Concat(f.Fetched, f.Activity.Requests) {
		named := holdsWords(r.URL, address) || holdsWords(decodeURL(r.URL), address)
		if r.Status == 0 || !named || want.Method != "" && !strings.EqualFold(want.Method, r.Method) {
			continue
		}
		observed = fmt.Sprint(r.Method, " ", r.URL, " ", r.Status)
		if r.Status == want.Status || want.Status == 0 && r.Status < 400 {
			return yes, observed
		}
	}
	return no, observed
}
