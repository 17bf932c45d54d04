package tasks

// A Check is a claim about the order of some rows, such as "A, B > C".
type Check struct {
	Text string
}
