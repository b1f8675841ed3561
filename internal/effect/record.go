package effect

import "webworks/schema"

// Intent says that a step is about to send something. It is durable before anything leaves.
type Intent struct {
	Key    string `json:"key"`
	StepID string `json:"step_id"`
	Hash   string `json:"hash"`
	// Class is empty for a write that is not a side effect.
	Class schema.Class `json:"class,omitempty"`
	// Provable says that the step's verify did not hold before, and so can show that it happened.
	Provable bool `json:"provable,omitempty"`
	// Late says that the step had passed, so that only a receipt shows what became of this write.
	Late bool `json:"late,omitempty"`
	// Draft is the digest of a side effect's draft, and Resent says that this is its second sending.
	Draft  string `json:"draft,omitempty"`
	Resent bool   `json:"resent,omitempty"`
	// Earlier lists the writes that were accepted of an earlier try, which was refused.
	Earlier []string `json:"earlier,omitempty"`
}

// Answers are the receipts of a step that they have failed, or that had passed before they came.
type Answers struct {
	Key string `json:"key"`
	Ruling
}

// Record is what a journal holds of one move. One member is set; the texts are steps' keys.
type Record struct {
	// Intent, Withdraw, Answers and Reopen are made by the ledger alone, which stores them itself.
	Intent   *Intent
	Withdraw string
	Answers  *Answers
	Reopen   string
	// Passed, Vouched and Rewound stand for a journal's entries of a step that has ended, of an answer, and of a
	// step that is to be taken again.
	Passed  string
	Vouched string
	Rewound string
}

// Store puts a record in the journal. An intent must be durable when it returns.
type Store func(Record) error

// Load returns the ledger that the records add up to. An intent is in doubt until a record says otherwise.
func Load(records []Record) *Ledger {
	l := &Ledger{latest: map[string]*Effect{}, onRecord: map[string]*Effect{}, troubled: map[string]bool{}}
	passed := map[string]bool{}
	for _, r := range records {
		switch {
		case r.Intent != nil:
			e := l.load(*r.Intent)
			// An earlier release neither marked a write after its step's end, nor kept its receipt.
			if passed[e.Key] && !r.Intent.Late {
				e.move(pass)
			}
		case r.Withdraw != "":
			l.remove(r.Withdraw)
			delete(passed, r.Withdraw)
		case r.Answers != nil:
			l.onRecord[r.Answers.Key].learn(r.Answers.Ruling)
		case r.Reopen != "":
			l.onRecord[r.Reopen].move(reopen)
			delete(passed, r.Reopen)
		case r.Rewound != "":
			l.rewind(r.Rewound)
			delete(passed, r.Rewound)
		case r.Vouched != "":
			l.onRecord[r.Vouched].move(vouch)
		case r.Passed != "":
			l.onRecord[r.Passed].move(pass)
			passed[r.Passed] = true
		}
	}
	return l
}

// load enters the effect of an earlier process, which may have let its write leave.
func (l *Ledger) load(i Intent) *Effect {
	subject := Subject{Key: i.Key, StepID: i.StepID, Hash: i.Hash}
	e := &Effect{Subject: subject, ledger: l, state: InDoubt, intent: &i, class: i.Class, left: 1, passed: i.Late}
	l.enter(e)
	return e
}
