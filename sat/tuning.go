package sat

type tuning struct{}
