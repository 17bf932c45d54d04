package fit

// sum adds from left to right. The order in which gonum adds depends on the processor.
func sum(values []float64) float64 {
	total := 0.0
	for _, x := range values {
		total += x
	}
	return total
}

// groupBy sorts items into groups, in order of first appearance.
func groupBy[T any](items []T, key func(T) string) (keys []string, groups [][]T) {
	index := map[string]int{}
	for _, item := range items {
		k := key(item)
		if _, ok := index[k]; !ok {
			index[k] = len(keys)
			keys, groups = append(keys, k), append(groups, nil)
		}
		groups[index[k]] = append(groups[index[k]], item)
	}
	return keys, groups
}
