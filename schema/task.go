// Package schema holds the task file format and the result format: their Go types, the embedded
// JSON Schema, and a parser that reports every problem with its line and column.
package schema

// Task is a parsed task file, with every default filled in.
type Task struct {
	Version          string            `json:"version"`
	TaskID           string            `json:"task_id"`
	Objective        string            `json:"objective,omitempty"`
	Mode             Mode              `json:"mode"`
	ExecutionProfile Profile           `json:"execution_profile"`
	SiteProfile      SiteProfile       `json:"site_profile"`
	StartURL         string            `json:"start_url"`
	AllowedDomains   []string          `json:"allowed_domains,omitempty"`
	SuccessCriteria  []Criterion       `json:"success_criteria,omitempty"`
	Constraints      Constraints       `json:"constraints"`
	Reasoning        Reasoning         `json:"reasoning"`
	ResponseQuality  ResponseQuality   `json:"response_quality"`
	Session          Session           `json:"session"`
	Resume           Resume            `json:"resume"`
	SideEffectPolicy Policy            `json:"side_effect_policy"`
	Output           Output            `json:"output"`
	Vars             map[string]string `json:"vars,omitempty"`
	Setup            []Step            `json:"setup,omitempty"`
	Logins           []Login           `json:"logins,omitempty"`
	Interruptions    []Step            `json:"interruptions,omitempty"`
	Steps            []Step            `json:"steps"`

	// source is the file that the task was parsed from, if any.
	source *document
}

// Login is a setup for one host, which is written as in allowed_domains.
type Login struct {
	Site  string `json:"site"`
	Steps []Step `json:"steps"`
}

// LatestVersion is the version of the tasks that webworks writes itself.
const LatestVersion = "1.3"

// Since reports whether the task's version is the given one, such as "1.3", or a later one.
func (t *Task) Since(version string) bool {
	// Every version is a digit, a dot and a digit, so they sort as texts.
	return t.Version >= version
}

// NewTask returns a version 1.2 task with no steps and every default.
func NewTask(id, startURL string) *Task {
	return &Task{
		Version:          "1.2",
		TaskID:           id,
		StartURL:         startURL,
		Mode:             Automate,
		ExecutionProfile: Balanced,
		SiteProfile:      GenericSite,
		Constraints:      Constraints{TimeoutSeconds: 120},
		Reasoning:        Reasoning{UnderstandFirst: true, AutoEscalate: true, MaxRetriesPerStep: 1},
		ResponseQuality:  ResponseQuality{FixGrammar: true, StrictFormat: true, ConciseStepReports: true},
		Session:          Session{ReuseBrowserContext: true, WaitAfterNavigationMS: 2000},
		Resume:           Resume{Enabled: true, ContinueFromLastStep: true, RequirePreflight: true},
		SideEffectPolicy: Policy{RequireConfirmationFor: []Class{Submit, Delete, Purchase, Send, Merge, Push}},
		Output:           Output{Format: FormatSummary},
	}
}

// Mode says what a task is for.
type Mode string

// The modes. Only Explore and QA change how a task runs.
const (
	Explore     Mode = "explore"
	ExtractMode Mode = "extract"
	Automate    Mode = "automate"
	QA          Mode = "qa"
)

// Profile trades speed against how much a step looks and waits.
type Profile string

// The profiles. Each checks all evidence.
const (
	Turbo    Profile = "turbo"
	Balanced Profile = "balanced"
	Deep     Profile = "deep"
)

// SiteProfile adds the rules of one kind of site.
type SiteProfile string

// The site profiles.
const (
	GenericSite   SiteProfile = "generic"
	MessagingSite SiteProfile = "whatsapp-web"
)

// Class is a kind of side effect.
type Class string

// The classes. NoEffect marks a step as safe to replay.
const (
	Submit   Class = "submit"
	Delete   Class = "delete"
	Purchase Class = "purchase"
	Send     Class = "send"
	Merge    Class = "merge"
	Push     Class = "push"
	NoEffect Class = "none"
)

// Format is the form in which a result is printed and saved.
type Format string

// The output formats.
const (
	FormatSummary   Format = "summary"
	FormatJSON      Format = "json"
	FormatTable     Format = "table"
	FormatChecklist Format = "checklist"
	FormatCSV       Format = "csv"
	FormatJUnit     Format = "junit"
)

// Criterion is a success criterion. One with no Verify is written as a plain text, and is never checked.
type Criterion struct {
	Text   string  `json:"text"`
	Verify *Verify `json:"verify,omitempty"`
}

// Constraints bound a run.
type Constraints struct {
	MaxSteps       int  `json:"max_steps,omitempty"`
	TimeoutSeconds int  `json:"timeout_seconds"`
	Headless       bool `json:"headless"`
}

// Reasoning governs the understanding pass and retries.
type Reasoning struct {
	UnderstandFirst   bool `json:"understand_first"`
	AutoEscalate      bool `json:"auto_escalate_deep_research"`
	MaxRetriesPerStep int  `json:"max_retries_per_step"`
}

// ResponseQuality shapes the text report, and nothing else.
type ResponseQuality struct {
	FixGrammar         bool `json:"fix_grammar"`
	StrictFormat       bool `json:"strict_format"`
	ConciseStepReports bool `json:"concise_step_reports"`
}

// Session describes the browser context of a run.
type Session struct {
	ReuseBrowserContext   bool      `json:"reuse_browser_context"`
	WaitAfterNavigationMS int       `json:"wait_after_navigation_ms"`
	Name                  string    `json:"name,omitempty"`
	Viewport              *Viewport `json:"viewport,omitempty"`
	StorageState          string    `json:"storage_state,omitempty"`
	Proxy                 string    `json:"proxy,omitempty"`
	HTTPAuth              *HTTPAuth `json:"http_auth,omitempty"`
	TrustCert             string    `json:"trust_cert,omitempty"`

	Locale      string       `json:"locale,omitempty"`
	Timezone    string       `json:"timezone,omitempty"`
	UserAgent   string       `json:"user_agent,omitempty"`
	Geolocation *Geolocation `json:"geolocation,omitempty"`
	// Permissions is a pointer so that sessions stay comparable.
	Permissions *[]string `json:"permissions,omitempty"`
	// Block lists what is not loaded, of image, media and font.
	Block *[]string `json:"block,omitempty"`
}

// Geolocation is a place on earth, in degrees.
type Geolocation struct {
	Latitude  float64 `json:"latitude"`
	Longitude float64 `json:"longitude"`
}

// Viewport is a size in CSS pixels.
type Viewport struct {
	Width  int `json:"width"`
	Height int `json:"height"`
}

// HTTPAuth answers one origin's authentication challenge.
type HTTPAuth struct {
	Origin   string `json:"origin"`
	User     string `json:"user"`
	Password string `json:"password"`
}

// DefaultStateFile is where the state file goes when the task names none.
const DefaultStateFile = ".playwright-mcp/resume-state.json"

// Resume governs checkpoints.
type Resume struct {
	Enabled bool `json:"enabled"`
	// StateFile stays empty where the task names none, since watched tasks and rows then write none.
	StateFile            string `json:"state_file,omitempty"`
	ContinueFromLastStep bool   `json:"continue_from_last_step"`
	RequirePreflight     bool   `json:"require_preflight"`
}

// Policy says which side effects wait for a confirmation.
type Policy struct {
	RequireConfirmationFor []Class `json:"require_confirmation_for"`
	AutoSendAllowed        bool    `json:"auto_send_allowed"`
	HoldWrites             bool    `json:"hold_writes"`
	// IgnoreRequests are parts of URLs. A request whose URL holds one does not count as a write.
	IgnoreRequests []string `json:"ignore_requests,omitempty"`
}

// Output says how the result is printed and saved.
type Output struct {
	Format   Format         `json:"format"`
	Fields   []string       `json:"fields,omitempty"`
	SaveTo   string         `json:"save_to,omitempty"`
	Evidence OutputEvidence `json:"evidence,omitzero"`
}

// OutputEvidence asks for records of the last page.
type OutputEvidence struct {
	Screenshot  bool `json:"screenshot"`
	DOMSnapshot bool `json:"dom_snapshot"`
}
