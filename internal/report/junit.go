package report

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"io"
	"strings"

	"webworks/schema"
)

type junitCounts struct {
	Name     string `xml:"name,attr"`
	Tests    int    `xml:"tests,attr"`
	Failures int    `xml:"failures,attr"`
	Errors   int    `xml:"errors,attr"`
	Skipped  int    `xml:"skipped,attr"`
	Time     string `xml:"time,attr"`
}

type junitSuite struct {
	junitCounts
	Cases []junitCase `xml:"testcase"`
}

type junitCase struct {
	Name    string     `xml:"name,attr"`
	Class   string     `xml:"classname,attr"`
	Time    string     `xml:"time,attr"`
	Failure *junitNote `xml:"failure"`
	Error   *junitNote `xml:"error"`
	Skipped *junitNote `xml:"skipped"`
}

type junitNote struct {
	Message string `xml:"message,attr,omitempty"`
	Type    string `xml:"type,attr,omitempty"`
	Body    string `xml:",chardata"`
}

func writeJUnit(w io.Writer, r *schema.Result) error {
	suite := junitSuite{junitCounts: junitCounts{Name: Text(cmp.Or(r.TaskID, "webworks")), Time: seconds(totalMS(r.Steps))}}
	for _, s := range r.Steps {
		suite.add(s.ID, s.Status, s.DurationMS, note(detail(s), string(s.Category), s.Evidence))
	}
	for _, c := range r.Criteria {
		suite.add("criterion: "+c.Text, c.Status, 0, note(criterionDetail(c), "", c.Evidence))
	}
	// A run that stopped with no failed step, as for a confirmation, must not look green.
	if r.Outcome != schema.Done && (suite.Failures == 0 || r.Error != "") {
		cause := r.Error
		if r.Blocker != nil && cause == "" {
			cause = r.Blocker.Question
		}
		for _, p := range r.Problems {
			cause += " " + p.String()
		}
		suite.add("run", errored, 0, note(cmp.Or(strings.TrimSpace(cause), string(r.Outcome)), string(r.Outcome), nil))
	}
	encoded, err := xml.MarshalIndent(struct {
		XMLName xml.Name `xml:"testsuites"`
		junitCounts
		Suite junitSuite `xml:"testsuite"`
	}{junitCounts: suite.junitCounts, Suite: suite}, "", "  ")
	if err != nil {
		return fmt.Errorf("encoding the result: %w", err)
	}
	_, err = fmt.Fprintf(w, "%s%s\n", xml.Header, encoded)
	return err
}

// errored is the status of the case that stands for the run itself.
const errored schema.Status = "errored"

func (s *junitSuite) add(name string, status schema.Status, ms float64, why *junitNote) {
	c := junitCase{Name: Text(name), Class: s.Name, Time: seconds(ms)}
	switch status {
	case schema.Passed:
	case schema.Failed:
		c.Failure = why
		s.Failures++
	case errored:
		c.Error = why
		s.Errors++
	default:
		c.Skipped = &junitNote{Message: why.Message}
		s.Skipped++
	}
	s.Tests++
	s.Cases = append(s.Cases, c)
}

func note(message, kind string, evidence []schema.Evidence) *junitNote {
	var body page
	for _, e := range evidence {
		body.line("%s", describe(e, longText))
	}
	return &junitNote{Text(message), Text(kind), body.String()}
}

func seconds(ms float64) string { return fmt.Sprintf("%.3f", ms/1000) }

func totalMS(steps []schema.StepResult) (ms float64) {
	for _, s := range steps {
		ms += s.DurationMS
	}
	return ms
}
