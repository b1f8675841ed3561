package verify

import "webworks/schema"

// exprChecks is the key about the run's values. An expression that cannot be evaluated has the verdict unknown.
func exprChecks(v *schema.Verify) []check {
	if v.Expr == nil {
		return nil
	}
	return []check{{"expr", v.Expr.Source, func(f *Facts) (verdict, string) {
		if v.Expr.Test == nil {
			return unknown, "an expression can be checked only in a task's run"
		}
		holds, seen, err := v.Expr.Test(f.Data)
		if err != nil {
			return unknown, err.Error()
		}
		return verdictOf(holds), seen
	}}}
}
