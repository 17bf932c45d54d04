package main

// The kernels of a layer of nodes at points in feature space. With D
// dimensions, node j is at nodes[j*D:][:D].

func distanceKernels() []*Kernel {
	square := func(v *Value) *Value { return v.Mul(v) }
	return []*Kernel{
		gapSums("AbsGapSums", "|nodes_ji − x_i|", (*Value).Abs),
		gapSums("SquareGapSums", "(nodes_ji − x_i)²", square),
		gapGradient("AbsGapGradient", "|nodes_ji − x_i|", (*Value).Abs),
		gapGradient("SquareGapGradient", "(nodes_ji − x_i)²", square),
		gaps("Gaps", (*Kernel).Floats, (*Cursor).Broadcast),
		gaps("GapsByLane", (*Kernel).Rows, (*Cursor).Load),
		chainPower(),
		activate(),
		matchProducts(),
		matchLookup(),
	}
}

func gapSums(name, term string, size func(*Value) *Value) *Kernel {
	k := NewKernel(name, "sets dst_j to Σ_i attention_i · "+term+".")
	dst, nodes, x, attention := k.Rows("dst"), k.Floats("nodes"), k.Rows("x"), k.Rows("attention")
	k.Need("len(nodes) >= len(dst)*len(x) && len(attention) == len(x)")
	k.eachRow(dst, nil, func() *Value {
		sum, xi, ai := k.Var(k.Const(0)), x.Copy(), attention.Copy()
		k.Loop("len(x)", func() {
			gap := size(nodes.Broadcast(0).Sub(xi.Load(0)))
			sum.Set(gap.MulAdd(ai.Load(0), sum))
			k.Advance(1, nodes, xi, ai)
		})
		return sum
	})
	return k
}

func gapGradient(name, term string, size func(*Value) *Value) *Kernel {
	k := NewKernel(name, "sets dst_i to Σ_j weight_j · "+term+".")
	dst, nodes, x, weight := k.Rows("dst"), k.Floats("nodes"), k.Rows("x"), k.Rows("weight")
	k.Need("len(nodes) >= len(weight)*len(dst)")
	k.eachRow(dst, []*Cursor{x}, func() *Value {
		sum, xi, node, wj := k.Var(k.Const(0)), x.Load(0), nodes.Copy(), weight.Copy()
		k.Loop("len(weight)", func() {
			gap := size(node.Broadcast(0).Sub(xi))
			sum.Set(gap.MulAdd(wj.Load(0), sum))
			k.AdvanceBy("len(dst)", node)
			k.Advance(1, wj)
		})
		k.Advance(1, nodes)
		return sum
	})
	return k
}

func gaps(name string, declare func(*Kernel, string) *Cursor, read func(*Cursor, int) *Value) *Kernel {
	k := NewKernel(name, "sets dst[j*len(x)+i] to |nodes_ji − x_i|, or to 0 if either is NaN.")
	dst, nodes, x := k.Rows("dst"), declare(k, "nodes"), k.Rows("x")
	k.Need("len(x) > 0 && len(nodes) >= len(dst)")
	k.Loop("len(dst)/len(x)", func() {
		xi := x.Copy()
		k.Loop("len(x)", func() {
			dst.Store(0, read(nodes, 0).Sub(xi.Load(0)).Abs().Max(k.Const(0)))
			k.Advance(1, dst, nodes, xi)
		})
	})
	return k
}

func chainPower() *Kernel {
	k := NewKernel("ChainPower", "multiplies dst by the derivative of raised = Pow(base, power) with respect\n"+
		"to base. Where base is 0 that is taken as 1 for the power 1, and otherwise as 0.")
	dst, raised, base, power := k.Rows("dst"), k.Rows("raised"), k.Rows("base"), k.Row("power")
	k.eachRow(dst, []*Cursor{raised, base}, func() *Value {
		zero, one, b := k.Const(0), k.Const(1), base.Load(0)
		slope := b.IfEqual(zero, zero, raised.Load(0).Div(b).Mul(power.Load(0)))
		return power.Load(0).IfEqual(one, one, slope).Mul(dst.Load(0))
	})
	return k
}

func activate() *Kernel {
	k := NewKernel("Activate", "sets dst to Exp(max(floor, distance · factor)), for a product ≤ 0 and a floor ≥ −709.")
	dst, distance, factor, floor := k.Rows("dst"), k.Rows("distance"), k.Row("factor"), k.Row("floor")
	k.eachRow(dst, []*Cursor{distance}, func() *Value {
		return distance.Load(0).Mul(factor.Load(0)).AtLeast(floor.Load(0)).expInRange()
	})
	return k
}

func matchProducts() *Kernel {
	k := NewKernel("MatchProducts", "sets dst_j to the product of mismatch_i over the dimensions where\n"+
		"nodes_ji differs from x_i, or to floor if that is more. A mismatch lies in [0, 1].")
	dst, nodes, x, mismatch, floor := k.Rows("dst"), k.Floats("nodes"), k.Rows("x"), k.Rows("mismatch"), k.Row("floor")
	k.Need("len(nodes) >= len(dst)*len(x) && len(mismatch) == len(x)")
	k.eachRow(dst, nil, func() *Value {
		product, xi, mi := k.Var(k.Const(1)), x.Copy(), mismatch.Copy()
		k.Loop("len(x)", func() {
			node := nodes.Broadcast(0)
			product.Set(node.IfEqual(xi.Load(0), product, product.Mul(mi.Load(0))))
			k.Advance(1, nodes, xi, mi)
		})
		return product.AtLeast(floor.Load(0))
	})
	return k
}

func matchLookup() *Kernel {
	k := NewKernel("MatchLookup", "sets dst_j to table[m], where nodes_ji equals x_i on m dimensions.")
	dst, nodes, x, table := k.Rows("dst"), k.Floats("nodes"), k.Rows("x"), k.Floats("table")
	k.Need("len(nodes) >= len(dst)*len(x) && len(table) > len(x)")
	zero, one := k.Const(0), k.Const(1)
	k.eachRow(dst, nil, func() *Value {
		matches, xi := k.Var(zero), x.Copy()
		k.Loop("len(x)", func() {
			matches.Set(matches.Add(nodes.Broadcast(0).IfEqual(xi.Load(0), one, zero)))
			k.Advance(1, nodes, xi)
		})
		found, entry := k.Var(table.Broadcast(0)), table.Copy()
		k.Loop("len(x)", func() {
			k.Advance(1, entry)
			matches.Set(matches.Sub(one))
			found.Set(matches.IfEqual(zero, entry.Broadcast(0), found))
		})
		return found
	})
	return k
}
