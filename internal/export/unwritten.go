package export

import (
	"slices"

	"webworks/schema"
)

// refuseUnwritten names the parts of the format that a script has no code for.
func refuseUnwritten(task *schema.Task, r *refusals) {
	const expression = "an expression (expr or ${=…})"
	isExpression := func(ref schema.Ref) bool { return ref.Kind == "expr" }
	refuse := func(p place, used bool, what string) {
		if used {
			p.refuse("export cannot write %s", what)
		}
	}
	refuse(r.atSetting("logins"), len(task.Logins) > 0, "logins")
	for path, s := range task.AllSteps() {
		p := r.atStep(path, s)
		refuse(p, slices.ContainsFunc(s.Refs(), isExpression), expression)
		refuse(p, s.Once, "once")
		refuse(p, s.OnError == schema.Continue, "on_error")
		refuse(p, s.Target.Response != nil, "target.response")
		_, computed := schema.SoleRef(s.Over)
		refuse(p, computed, "an over that is not a step's id")
	}
	refs := task.Refs()
	if i := slices.IndexFunc(refs, isExpression); i >= 0 {
		refuse(r.atSetting(refs[i].Path), len(r.problems) == 0, expression)
	}
}
