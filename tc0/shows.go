package tc0

// A Finding is the answer to one question about a text.
type Finding struct {
	Key    string // such as "constant_depth"
	Shown  bool   // false means that the rules do not reach, not that the claim is false
	File   string // where the reason is, which may be in a used family
	Line   int    // 0 if the reason is the text as a whole
	Text   string // that line
	Reason string
}

// A Judgement is what a text shows for all values of its parameters at once.
// "Polynomial" means in all the unbounded parameters together.
type Judgement struct {
	ConstantDepth     Finding // no block reads itself
	PolynomialSize    Finding // every range, and that of every form under %, is polynomial
	PolynomialWeights Finding // so is every weight
	Uniform           Finding // constant depth, polynomial size, and polynomial exponents
	PolynomialInInput Finding // polynomial size, and the inputs grow with every parameter
}

// Findings returns the five findings in order.
func (j Judgement) Findings() []Finding {
	return []Finding{j.ConstantDepth, j.PolynomialSize, j.PolynomialWeights, j.Uniform, j.PolynomialInInput}
}
