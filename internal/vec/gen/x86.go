package main

import (
	"fmt"
	"math/bits"
	"slices"

	"github.com/mmcloughlin/avo/attr"
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/pass"
	"github.com/mmcloughlin/avo/printer"
	"github.com/mmcloughlin/avo/reg"
)

// A target is an instruction set.
type target struct {
	path      string // its constant in package vec
	lanes     int    // in one register
	registers reg.Index
}

var (
	avx512     = target{"AVX512", 8, 32}
	avx2       = target{"AVX2", 4, 16}
	x86Targets = []target{avx512, avx2}
)

// x86File returns the assembly of the kernels for every x86 target.
func x86File(kernels []*Kernel) (string, error) {
	var pool []uint64
	file := build.NewContext()
	for _, k := range kernels {
		for _, t := range x86Targets {
			width, err := widestFit(k, t)
			if err != nil {
				return "", err
			}
			emitX86(file, k, t, width, &pool)
		}
	}
	if len(pool) > 0 {
		file.StaticGlobal(poolSymbol)
		file.DataAttributes(attr.RODATA | attr.NOPTR)
		for i, constant := range pool {
			file.AddDatum(8*i, operand.U64(constant))
		}
	}
	compiled, err := compile(file)
	if err != nil {
		return "", err
	}
	for _, f := range compiled.Functions() {
		f.Nodes = slices.DeleteFunc(f.Nodes, isSelfMove)
	}
	text, err := printer.NewGoAsm(printer.Config{Name: "internal/vec/gen"}).Print(compiled)
	return string(text), err
}

func isSelfMove(n ir.Node) bool {
	in, ok := n.(*ir.Instruction)
	return ok && in.Opcode == "VMOVUPD" && len(in.Operands) == 2 && in.Operands[0].Asm() == in.Operands[1].Asm()
}

const poolSymbol = "constants"

// widestFit returns how many registers a value can span without running out
// of them. A kernel that cannot hold a whole row takes it in several passes.
func widestFit(k *Kernel, t target) (width int, err error) {
	for width = lanes / t.lanes; width > 0; width /= 2 {
		trial := build.NewContext()
		emitX86(trial, k, t, width, new([]uint64))
		var file *ir.File
		if file, err = compile(trial); err == nil {
			if err = t.checkRegisters(file); err == nil {
				return width, nil
			}
		}
	}
	return 0, fmt.Errorf("%s for %s: %w", k.name, t.path, err)
}

// checkRegisters is needed because avo hands out AVX-512's registers for any target.
func (t target) checkRegisters(file *ir.File) error {
	for _, in := range file.Functions()[0].Instructions() {
		for _, r := range in.Registers() {
			if r.Kind() == reg.KindVector && r.ID().Index() >= t.registers {
				return fmt.Errorf("more than %d vector registers are needed", t.registers)
			}
		}
	}
	return nil
}

func compile(c *build.Context) (*ir.File, error) {
	file, err := c.Result()
	if err != nil {
		return nil, err
	}
	return file, pass.Compile.Execute(file)
}

// An x86Writer emits one kernel for one target.
type x86Writer struct {
	*build.Context
	target
	width   int // registers in a value
	pool    *[]uint64
	values  map[*Value][]operand.Op
	cursors map[*Cursor]reg.GPVirtual
	pass    reg.GPVirtual // the byte offset of this pass in a row; nil if one pass does
	labels  int
}

func emitX86(c *build.Context, k *Kernel, t target, width int, pool *[]uint64) {
	w := &x86Writer{
		Context: c, target: t, width: width, pool: pool,
		values: map[*Value][]operand.Op{}, cursors: map[*Cursor]reg.GPVirtual{},
	}
	w.Function(k.symbol(t.path))
	w.Attributes(attr.NOSPLIT)
	w.SignatureExpr("func(" + k.rawSignature("[16]float64") + ")")
	if passBytes := 8 * t.lanes * width; passBytes < 8*lanes {
		w.pass = w.GP64()
		w.XORQ(w.pass, w.pass)
		w.Label("pass")
		w.block(k.body)
		w.ADDQ(operand.U32(passBytes), w.pass)
		w.CMPQ(w.pass, operand.U32(8*lanes))
		w.JB(operand.LabelRef("pass"))
	} else {
		w.block(k.body)
	}
	w.VZEROUPPER()
	w.RET()
}

func (w *x86Writer) block(block []*instr) {
	for _, in := range block {
		switch in.op {
		case opLoop:
			w.loop(in)
		case opStart:
			at := w.argument(in.cursor.param.rawName())
			if w.pass != nil && in.cursor.param.goType != floatsType {
				w.ADDQ(w.pass, at)
			}
			w.cursors[in.cursor] = at
		case opCopy:
			w.cursors[in.cursor] = w.GP64()
			w.MOVQ(w.cursors[in.from], w.cursors[in.cursor])
		case opAdvance:
			w.ADDQ(operand.I32(in.n*in.cursor.step()), w.cursors[in.cursor])
		case opAdvanceBy:
			steps := w.argument(in.count.rawName())
			w.SHLQ(operand.U8(bits.TrailingZeros(uint(in.cursor.step()))), steps)
			w.ADDQ(steps, w.cursors[in.cursor])
		default:
			w.vectorInstr(in)
		}
	}
}

func (w *x86Writer) loop(in *instr) {
	w.labels++
	top, done := fmt.Sprintf("loop%d", w.labels), fmt.Sprintf("done%d", w.labels)
	left := w.argument(in.count.rawName())
	w.TESTQ(left, left)
	w.JLE(operand.LabelRef(done))
	w.Label(top)
	w.block(in.body)
	w.DECQ(left)
	w.JNZ(operand.LabelRef(top))
	w.Label(done)
}

func (w *x86Writer) argument(name string) reg.GPVirtual {
	r := w.GP64()
	w.Load(w.Param(name), r)
	return r
}

// address returns the memory of the ith register of an instruction's row.
func (w *x86Writer) address(in *instr, i int) operand.Mem {
	m := operand.Mem{Base: w.cursors[in.cursor], Disp: in.n*in.cursor.step() + 8*w.lanes*i}
	if w.pass != nil && in.op != opBroadcast && in.cursor.param.goType == floatsType {
		m.Index, m.Scale = w.pass, 1
	}
	return m
}

// scalarAddress returns where a constant or a float64 parameter is.
func (w *x86Writer) scalarAddress(v *Value) operand.Mem {
	if v.param != nil {
		basic, err := w.Param(v.param.rawName()).Resolve()
		if err != nil {
			panic(err)
		}
		return basic.Addr
	}
	if !slices.Contains(*w.pool, v.bits) {
		*w.pool = append(*w.pool, v.bits)
	}
	return operand.NewDataAddr(operand.NewStaticSymbol(poolSymbol), 8*slices.Index(*w.pool, v.bits))
}
