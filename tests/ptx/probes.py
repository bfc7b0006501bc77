"""Every form of PTX, and every intrinsic, that hipls replaces, as a function of sample values.

A probe's operands are letters, outputs first, as in "=r r r":

    h r l f d   registers, with edge and random values; "+r" is read and written
    z Z         r and l that can divide: neither 0 nor -1
    t T F D H   r, l, f, d and h whose floats are all normal and less than 2
    c           r, mostly from 0 to 70
    u           r from 0 to 31, the same in all lanes of a warp
    p s         the address of 32 bytes, generic (l) and in shared memory (r); they count as a result
"""

import re
from dataclasses import dataclass
from itertools import product

CONSTRAINTS = dict(zip("hrlfdzZtTFDHcups", "hrlfdrlrlfdhrrlr", strict=True))
C_TYPES = {"h": "uint16_t", "r": "unsigned", "l": "uint64_t", "f": "float", "d": "double"}


@dataclass(frozen=True)
class Probe:
    code: str  # PTX, or C++ in which v0, v1 and so on are the operands
    operands: str
    is_bare: bool = True  # PTX with no asm statement around it
    halves: str = ""  # "f16" or "bf16" if the results are such, as their NaNs must compare equal
    tolerance: float = 0  # of an approximation, relative to the result or to 1

    @property
    def name(self):
        return f"{' '.join(self.code.split())} ({self.operands})"

    def statement(self):
        if not self.is_bare:
            return self.code
        sides = {True: [], False: []}
        for i, operand in enumerate(self.operands.split()):
            sides[len(operand) > 1].append(f'"{operand[:-1]}{CONSTRAINTS[operand[-1]]}"(v{i})')
        return (
            f'asm volatile("{self.code}" : {", ".join(sides[True])} : {", ".join(sides[False])} : "memory");'
        )

    def function(self, number):
        before, after = [], []
        for i, operand in enumerate(self.operands.split()):
            letter = operand[-1]
            value = "0" if operand[0] == "=" else f"sample.{letter}({i})"
            before.append(f"  {'char *' if letter == 'p' else C_TYPES[CONSTRAINTS[letter]]} v{i} = {value};")
            if len(operand) > 1:
                after.append(
                    f"  sample.keep{'_' + self.halves if self.halves and not self.tolerance else ''}(v{i});"
                )
            if letter in "ps":
                after.append(f"  sample.keep_memory_{letter}();")
        assert len(after) <= 4, f"{self.name} has more results than a sample holds"
        return "\n".join(
            [
                f"__device__ void probe_{number}(Sample &sample) {{",
                *before,
                f"  {self.statement()}",
                *after,
                "}\n",
            ]
        )


def register(kind):
    named = {"f32": "f", "f64": "d", "tf32": "r", "f16x2": "r", "bf16x2": "r", "e4m3x2": "h", "e5m2x2": "h"}
    return named.get(kind) or {"8": "r", "16": "h", "32": "r", "64": "l"}[kind.lstrip("bfsu")]


def halves_of(kind):
    return kind.removesuffix("x2") if "f16" in kind else ""


def forms(pattern):
    """Expands "add(.sat|).(s32|u32)" to each of its choices."""
    parts = [part.split("|") for part in re.split(r"[()]", pattern)]
    return ["".join(choice) for choice in product(*parts)]


def plain(pattern, operands, **options):
    """Instructions with the operands in order; * is the register of the last type, and ^ twice that."""
    for form in forms(pattern):
        kind = form.rsplit(".", 1)[-1]
        letters = operands
        if "*" in letters:
            letters = letters.replace("^", {"h": "r", "r": "l"}.get(register(kind), "")).replace(
                "*", register(kind)
            )
        numbers = ", ".join(f"%{i}" for i in range(len(letters.split())))
        yield Probe(f"{form} {numbers};", letters, **{"halves": halves_of(kind), **options})


def whole(pattern, operands, **options):
    return (Probe(form, operands, **options) for form in forms(pattern))


def calls(pattern, operands, arguments=None):
    arguments = arguments or ", ".join(f"v{i}" for i in range(1, len(operands.split())))
    return (Probe(f"v0 = __{name}({arguments});", operands, is_bare=False) for name in forms(pattern))


INTEGERS = "(u16|s16|u32|s32|u64|s64)"
WORDS = "(u32|s32|u64|s64)"
BITS = "(b16|b32|b64)"


def integers():
    yield from plain(f"(add|sub|mul.lo|mul.hi|min|max).{INTEGERS}", "=* * *")
    yield from plain("(add|sub).sat.s32", "=r r r")
    yield from plain(f"(mad.lo|mad.hi|sad).{INTEGERS}", "=* * * *")
    yield from plain("mul.wide.(u16|s16|u32|s32)", "=^ * *")
    yield from plain("mad.wide.(u16|s16|u32|s32)", "=^ * * ^")
    yield from plain("mul24.(lo|hi).(u32|s32)", "=r r r")
    yield from plain("(mad24.lo|mad24.hi|dp4a.u32|dp4a.s32).(u32|s32)", "=r r r r")
    yield from plain("dp2a.(lo|hi).(u32|s32).(u32|s32)", "=r r r r")
    yield from plain("(div|rem).(u32|s32)", "=r r z")
    yield from plain("(div|rem).(u64|s64)", "=l l Z")
    yield from plain("(abs|neg).(s16|s32|s64)", "=* *")
    yield from whole(
        "(add.s32|mul.lo.u32|and.b32|min.s32|max.u32) %0, %1, (7|-3|0xfffffff0|017|1U|1<<4);", "=r r"
    )
    yield from whole("(add.s64|min.s64|xor.b64) %0, %1, (-3|0xffffffff|0x8000000000000000);", "=l l")


def carries():
    for kind in forms(WORDS):
        r = register(kind)
        for first, second in product(forms("(add|sub).cc"), forms("(add|sub)c")):
            yield Probe(
                f"{first}.{kind} %0, %3, %4; {second}.cc.{kind} %1, %5, %6; {second}.{kind} %2, 0, 0;",
                f"={r} ={r} ={r} {r} {r} {r} {r}",
            )
        for first, second in (("lo", "hi"), ("hi", "lo")):
            yield Probe(
                f"mad.{first}.cc.{kind} %0, %3, %4, %5; madc.{second}.cc.{kind} %1, %3, %4, %6; "
                f"madc.{first}.{kind} %2, %5, %6, 0;",
                f"={r} ={r} ={r} {r} {r} {r} {r}",
            )
    yield Probe(
        'asm volatile("add.cc.u32 %0, %0, %1;" : "+r"(v0) : "r"(v2));\n'
        '  asm volatile("addc.u32 %0, %0, %1;" : "+r"(v1) : "r"(v3));',
        "+r +r r r",
        is_bare=False,
    )
    yield Probe(
        """
#define FIRST(a, b) asm volatile("sub.cc.u64 %0, %0, %1;" : "+l"(a) : "l"(b))
#define LAST(a, b) asm volatile("subc.u64 %0, %0, %1;" : "+l"(a) : "l"(b))
  FIRST(v0, v2); LAST(v1, v3);""",
        "+l +l l l",
        is_bare=False,
    )


def bits():
    yield from plain(f"(and|or|xor).{BITS}", "=* * *")
    yield from plain(f"(not|cnot).{BITS}", "=* *")
    yield from plain(f"shl.{BITS}", "=* * c")
    yield from plain("shr.(b32|u16|s16|u32|s32|u64|s64)", "=* * c")
    yield from plain("shf.(l|r).(wrap|clamp).b32", "=r r r c")
    yield from plain("(popc|clz).(b32|b64)", "=r *")
    yield from plain("brev.(b32|b64)", "=* *")
    yield from plain(f"bfind(.shiftamt|).{WORDS}", "=r *")
    yield from plain(f"bfe.{WORDS}", "=* * c c")
    yield from plain("bfi.(b32|b64)", "=* * * c c")
    yield from plain("bmsk.(clamp|wrap).b32", "=r c c")
    yield from plain("szext.(clamp|wrap).(u32|s32)", "=r r c")
    yield from whole("prmt.b32(|.f4e|.b4e|.rc8|.ecl|.ecr|.rc16) %0, %1, %2, %3;", "=r r r r")
    yield from whole("lop3.b32 %0, %1, %2, %3, (0|0xff|0xea|0x96|0x1a|0xca|0xf0 & 0xcc);", "=r r r r")


def floats():
    yield from plain("(add|sub|mul)(|.rn|.rz|.rm|.rp).(f32|f64)", "=* * *")
    yield from plain("(add.ftz|add.sat|mul.sat|sub.rz.ftz.sat).f32", "=f f f")
    yield from plain("div.(rn|rz|rm|rp).(f32|f64)", "=* * *")
    yield from plain("(fma|mad).(rn|rz|rm|rp).(f32|f64)", "=* * * *")
    yield from plain("fma.rn.sat.f32", "=f f f f")
    yield from plain("(rcp|sqrt).(rn|rz|rm|rp).(f32|f64)", "=* *")
    yield from plain("(abs|neg).(f32|ftz.f32|f64|f16|f16x2|bf16|bf16x2)", "=* *")
    yield from plain("(min|max).(f32|ftz.f32|NaN.f32|f64|f16|NaN.f16x2|bf16|bf16x2)", "=* * *")
    yield from plain("copysign.(f32|f64)", "=* * *")
    yield from plain("(add|sub|mul)(|.rn).(f16|f16x2|bf16|bf16x2)", "=* * *")
    yield from plain("fma.rn(|.sat|.relu).(f16|f16x2)", "=* * * *")
    yield from plain("add.sat.(f16|f16x2)", "=* * *")
    yield from whole("add.f32 %0, %1, (0f3F800000|1.5|-2.0|0d3FF8000000000000);", "=f f")
    yield from whole("(add|mul).rn.f32 %0, %1, %2;", "=r t t")
    yield from whole("mul.f64 %0, %1, (0d400921FB54442D18|0.1);", "=d d")


def approximations():
    yield from plain("(rcp|sqrt|rsqrt|ex2|lg2|sin|cos).approx(|.ftz).f32", "=f F", tolerance=1e-5)
    yield from plain("tanh.approx.f32", "=f F", tolerance=1e-3)
    yield from plain("div.(approx|full).f32", "=f F F", tolerance=1e-5)
    yield from plain("(rcp.approx.ftz|rsqrt.approx).f64", "=d D", tolerance=1e-5)
    yield from plain("(ex2|tanh).approx.f16", "=h H", tolerance=2e-3)
    yield from plain("(ex2.approx.ftz|tanh.approx).bf16", "=h H", tolerance=2e-2)
    yield from plain("(mul|div.rn).ftz.f32", "=f f f", tolerance=1.2e-38)
    yield from plain("fma.rn.ftz.f32", "=f f f f", tolerance=1.2e-38)
    yield from plain("cvt.rn.ftz.f32.f64", "=f d", tolerance=1.2e-38)
    yield from plain("fma.rn.bf16", "=h H H H", tolerance=1e-2)


def comparisons():
    def tested(instruction, operands):
        return Probe(f"{{ .reg .pred p; {instruction}; selp.u32 %0, 1, 0, p; }}", f"=r {operands}")

    for form in (
        forms("(eq|ne|lt|le|gt|ge).(s16|u32|s64|f32)")
        + forms("(lo|ls|hi|hs).u32")
        + forms("(equ|neu|ltu|leu|gtu|geu|num|nan).(f32|f64)")
        + forms("lt.(ftz.f32|f16|bf16)")
    ):
        r = register(form.rsplit(".", 1)[-1])
        yield tested(f"setp.{form} p, %1, %2", f"{r} {r}")
    for form in forms("(finite|infinite|number|notanumber|normal|subnormal).(f32|f64)"):
        yield tested(f"testp.{form} p, %1", register(form[-3:]))
    for how in ("and", "or", "xor"):
        yield Probe(
            f"{{ .reg .pred p, q, c; setp.lt.s32 c, %3, 0; setp.gt.{how}.u32 p|q, %1, %2, !c; "
            f"{how}.pred c, p, c; "
            "not.pred q, q; mov.u32 %0, 0; @p add.u32 %0, %0, 1; @!q add.u32 %0, %0, 2; "
            "@c add.u32 %0, %0, 4; }",
            "=r r r r",
        )
    yield from plain("set.(lt|eq).(u32|s32).(s32|f32|u64)", "=r * *")
    yield from plain("set.ge.f32.(s32|f64)", "=f * *")
    yield from plain("slct.u32.(s32|f32)", "=r r r *")
    yield Probe("slct.ftz.f64.f32 %0, %1, %2, %3;", "=d d d f")
    yield Probe(
        "{ .reg .pred p; .reg .u32 n<2>; and.b32 n0, %1, 7; mov.u32 n1, 1; AGAIN: setp.eq.u32 p, n0, 0; "
        "@p bra DONE; "
        "mul.lo.u32 n1, n1, 3; sub.u32 n0, n0, 1; bra AGAIN; DONE: { .reg .u32 n0; mov.u32 n0, 5; "
        "add.u32 n1, n1, n0; } "
        "add.u32 %0, n1, n0; }",
        "=r r",
    )


def conversions():
    def cvt(pattern, sources=1):
        for form in forms(pattern):
            to, source = form.split(".")[-2:]
            operands = "=" + register(to) + f" {register(source)}" * sources
            yield from plain(form, operands, halves=halves_of(to))

    kinds = forms("(u|s)(8|16|32|64)")
    for to, source in product(kinds, kinds):
        width, source_width = int(to[1:]), int(source[1:])
        yield from cvt(f"cvt.{to}.{source}")
        always_fits = (to[0] == source[0] and width >= source_width) or (
            to[0] + source[0] == "su" and width > source_width
        )
        if not always_fits:
            yield from cvt(f"cvt.sat.{to}.{source}")
    yield from cvt("cvt.rni.sat.(u|s)(8|16|32|64).(f32|f64)")
    yield from cvt("cvt.(rzi|rmi|rpi|rpi.ftz).(s32|u64).f32")
    yield from cvt("cvt.rzi.(s32|u16|s64).(f16|f64)")
    yield from cvt(f"cvt.(rn|rz|rm|rp).(f32|f64).{WORDS}")
    yield from cvt("cvt.rn.(f32|f16).(u8|s8|s16|u16)")
    yield from cvt("cvt.(rn|rz|rm|rp|rn.sat).f32.f64")
    yield from cvt("cvt.(rni|rzi|rmi|rpi|sat).(f32.f32|f64.f64|f16.f16)")
    yield from cvt("cvt(|.ftz).(f64|f32).f32")
    yield from cvt("cvt.(f32|f64).(f16|bf16)")
    yield from cvt("cvt.rn(|.relu|.satfinite).(f16|bf16).f32")
    yield from cvt("cvt.rn(|.relu|.satfinite).(f16x2|bf16x2).f32", sources=2)
    yield from cvt("cvt.rn.satfinite(|.relu).(e4m3x2|e5m2x2).f32", sources=2)
    yield from cvt("cvt.rn.satfinite.(e4m3x2|e5m2x2).f16x2")
    yield from cvt("cvt.rn.f16x2.(e4m3x2|e5m2x2)")
    yield from cvt("cvt.rna.tf32.f32")
    yield from whole("cvt.pack.sat.(u8|s8).s32.b32 %0, %1, %2, %3;", "=r r r r")
    yield from whole("cvt.pack.sat.(u16|s16).s32 %0, %1, %2;", "=r r r")


def moves():
    yield from plain("mov.(b16|u32|s64|f32|f64)", "=* *")
    yield Probe("mov.b32 %0, %1;", "=r F")
    yield Probe("mov.b64 %0, %1;", "=d l")
    yield Probe("mov.b32 %0, {%1, %2};", "=r h h")
    yield Probe("mov.b64 %0, {%1, %2};", "=d r r")
    yield Probe("mov.b64 %0, {%1, %2, %3, %4};", "=l h h h h")
    yield Probe("mov.b64 {%0, %1}, %2;", "=r =f D")
    yield Probe("mov.b32 {_, %0}, %1;", "=h r")
    yield Probe("{ .reg .b8 a, b, c, d; mov.b32 {a, b, c, d}, %1; mov.b32 %0, {d, c, b, a}; }", "=r r")
    yield Probe(
        "{ .reg .f16 lo, hi; mov.b32 {lo, hi}, %2; cvt.f32.f16 %0, lo; cvt.f32.f16 %1, hi; }", "=f =f r"
    )


def video():
    signs = "(u32.u32.u32|s32.s32.s32|u32.s32.u32|s32.u32.s32)"
    yield from plain(f"v(add|sub|absdiff|min|max|avrg)(2|4).{signs}", "=r r r r")
    for ending in ("sat", "add"):
        yield from whole(f"v(add|sub|absdiff|min|max|avrg)(2|4).{signs}.{ending} %0, %1, %2, %3;", "=r r r r")
    yield from whole("vset(2|4).(u32.u32|s32.s32).(eq|ne|lt|le|gt|ge) %0, %1, %2, %3;", "=r r r r")
    yield from whole("vset(2|4).u32.s32.lt(|.add) %0, %1, %2, %3;", "=r r r r")
    yield from whole("vsub4.s32.s32.u32(|.sat|.add) %0(|.b20), %1(|.b0716), %2(|.b5533), %3;", "=r r r r")
    yield from whole("vsub2.s32.s32.u32(|.sat|.add) %0(|.h1), %1(|.h21), %2(|.h03), %3;", "=r r r r")
    for operation in forms("v(add|sub|absdiff|min|max).(u32.u32.u32|s32.s32.s32)"):
        # The forms in which NVIDIA departs from its manual are review fixes, and not here.
        saturation = "" if re.match(r"v(add|absdiff)\.u32", operation) else "(|.sat)"
        yield from whole(f"{operation}{saturation} (%0, %1, %2|%0, %1.b1, %2.h1);", "=r r r")
        yield from whole(f"{operation} (%0.b0|%0.b1|%0.b2|%0.b3|%0.h0), (%1.b2|%1), %2.h1, %3;", "=r r r r")
        yield from whole(f"{operation}.add %0, (%1|%1.b3), %2.h0, %3;", "=r r r r")
    yield from whole("v(sub|min|max).(u32.s32.u32|s32.u32.s32)(|.sat) %0, %1(|.b1), %2;", "=r r r")
    yield from whole("v(add|absdiff).s32.(u32.s32|u32.u32)(|.sat) %0, %1(|.b1), %2;", "=r r r")
    yield from whole("vshr.(u32.u32|s32.s32).u32(|.sat).clamp %0, %1, %2;", "=r r c")
    yield Probe(
        """
#define VIDEO(op, type, a, b) asm(#op "." #type "." #type "." #type ".sat %0, %0, %1, %0;" : "+r"(a) : "r"(b))
  VIDEO(vadd4, u32, v0, v2); VIDEO(vsub2, s32, v1, v2);""",
        "+r +r r",
        is_bare=False,
    )
    yield from whole("vset.(u32.u32|s32.u32).(lt|ne) %0, %1(|.h1), %2;", "=r r r")
    yield from whole(
        "v(shl|shr).(u32.u32|s32.s32).u32.(clamp|wrap).add %0, %1(|.b1), %2(|.b0), %3;", "=r r c r"
    )


def memory():
    for kind in forms("(u8|s8|b8|u16|s16|b32|s32|u64|f32|f64)"):
        r = {"f": "F", "d": "D"}.get(register(kind), register(kind))
        yield Probe(f"ld.global.{kind} %0, [%1+8];", f"={r} p")
        yield Probe(f"st.global.{kind} [%0+8], %1;", f"p {r}")
    yield Probe("ld.s16 %0, [%1];", "=l p")
    yield from whole(
        "ld.(global.ca|global.cg|global.cs|global.lu|global.cv|volatile|relaxed.gpu|acquire.sys.global|"
        "global.L1::evict_last.L2::128B).f32 %0, [%1];",
        "=f p",
    )
    yield from whole(
        "st.(global.wb|global.cg|global.cs|global.wt|volatile|relaxed.cta|release.gpu.global).f64 [%0], %1;",
        "p D",
    )
    yield from whole(
        "{ .reg .u32 t; ld.(global|global.cg|volatile).v4.u32 {%0, %1, %2, t}, [%3+16]; xor.b32 %0, %0, t; }",
        "=r =r =r p",
    )
    yield from whole("st.(global|global.cg).v2.f32 [%0+8], {%1, %2};", "p F F")
    yield from whole("ld(|.volatile).shared.v2.b32 {%0, %1}, [%2+8];", "=r =r s")
    yield from whole("st(|.volatile).shared.u16 [%0+2], %1;", "s h")
    yield Probe(
        "{ .reg .u64 a; cvta.to.global.u64 a, %1; add.u64 a, a, 8; ld.global.u32 %0, [a+-4]; }", "=r p"
    )
    yield Probe("{ .reg .u64 a; cvt.u64.u32 a, %1; cvta.shared.u64 a, a; ld.u32 %0, [a]; }", "=r s")
    yield Probe(
        "{ .reg .b64 h; createpolicy.fractional.L2::evict_last.b64 h, 1.0; prefetch.global.L2 [%1]; "
        "ld.global.L2::cache_hint.u32 %0, [%1], h; }",
        "=r p",
    )
    yield from whole(
        "cp.async.(ca.shared.global [%0], [%1], 4|cg.shared.global [%0+16], [%1], 16|"
        "ca.shared.global [%0], [%1], 16, 5); cp.async.commit_group; cp.async.wait_group 0;",
        "s p",
    )
    for form in (
        forms("(add|min|max).(u32|s32|u64)")
        + forms("(and|or|xor|exch).(b32|b64)")
        + forms("(inc|dec).u32")
        + forms("add.(f32|f64)")
        + forms("add.noftz.(f16|f16x2|bf16|bf16x2)")
    ):
        r = register(form.rsplit(".", 1)[-1])
        value = {"f": "F", "d": "D", "h": "H", "r": "t"}[r] if "f" in form else r
        yield Probe(f"atom.global.{form} %0, [%1+8], %2;", f"={r} p {value}")
    yield from whole("red.(relaxed.gpu.global|release.sys|cta).add.(f32|noftz.f16x2|u32) [%0], %1;", "p t")
    yield Probe("atom.shared.max.s32 %0, [%1], %2;", "=r s r")
    yield Probe("red.global.add.v2.f32 [%0], {%1, %2};", "p F F")
    yield Probe("atom.global.add.v2.f32 {%0, %1}, [%2], {%3, %4};", "=f =f p F F")
    for kind in forms(BITS):
        r = register(kind)
        yield Probe(
            f"ld.{kind} %0, [%2]; atom.acq_rel.gpu.cas.{kind} %0, [%2], %0, %3; "
            f"atom.cas.{kind} %1, [%2], %0, 1;",
            f"={r} ={r} p {r}",
        )


def warps():
    def with_predicate(text, operands):
        return Probe(f"{{ .reg .pred p, q; {text} }}", operands)

    yield from whole(
        "mov.u32 %0, %%(laneid|lanemask_eq|lanemask_lt|lanemask_le|lanemask_gt|lanemask_ge|tid.x|ntid.x|"
        "ctaid.x|nctaid.y);",
        "=r",
    )
    yield from whole("(mov.u32 %0, WARP_SZ|bar.warp.sync 0xffffffff; activemask.b32 %0);", "=r")
    for mode, bounds in product(("idx", "up", "down", "bfly"), ("0", "31", "0x1800", "0x181f", "0x0c0a")):
        yield with_predicate(
            f"shfl.sync.{mode}.b32 %0|p, %2, %3, {bounds}, 0xffffffff; selp.u32 %1, 1, 0, p;", "=r =r r c"
        )
    yield from whole("shfl.sync.bfly.b32 %0, %1, %2, 0x1f, -1;", "=f F u")
    for mode in ("all", "any", "uni"):
        yield with_predicate(
            f"setp.lt.u32 p, %1, 3; vote.sync.{mode}.pred q, !p, -1; selp.u32 %0, 1, 0, q;", "=r c"
        )
    yield with_predicate("setp.lt.s32 p, %1, 0; vote.sync.ballot.b32 %0, p, -1;", "=r r")
    yield with_predicate("mov.u32 %0, 0; elect.sync %0|p, 0xffffffff; selp.u32 %1, 1, 0, p;", "=r =r")
    yield from whole("match.any.sync.b32 %0, %1, -1;", "=r c")
    for letter in "uc":
        yield with_predicate("match.all.sync.b32 %0|p, %2, -1; selp.u32 %1, 1, 0, p;", f"=r =r {letter}")
    yield from whole("redux.sync.(add.s32|min.s32|max.u32|and.b32|or.b32|xor.b32) %0, %1, -1;", "=r r")
    yield with_predicate("setp.lt.s32 p, %1, 0; bar.sync 0; membar.gl; bar.red.popc.u32 %0, 0, p;", "=r r")
    for how in ("and", "or"):
        yield with_predicate(
            f"setp.ne.u32 p, %1, 7; barrier.red.{how}.aligned.pred q, 0, p; selp.u32 %0, 1, 0, q;", "=r u"
        )


def intrinsics():
    yield from calls("v(abs|absss|neg|negss)(2|4)", "=r r")
    yield from calls("v(add|sub)(|ss|us)(2|4)", "=r r r")
    yield from calls("v(absdiff|sad|avg|min|max)(s|u)(2|4)", "=r r r")
    yield from calls("v(haddu|seteq|setne|cmpeq|cmpne)(2|4)", "=r r r")
    yield from calls("v(set|cmp)(lt|le|gt|ge)(s|u)(2|4)", "=r r r")
    yield from calls("vi(max3|min3|addmax|addmin)_(s32|u32|s16x2|u16x2|s32_relu|s16x2_relu)", "=r r r r")
    yield from calls("vi(max|min)_(s32|s16x2)_relu", "=r r r")
    for name in forms("vib(max|min)_(s|u)(32|16x2)"):
        flags = "&a" if name.endswith("32") else "&a, &b"
        yield Probe(
            f"bool a, b = false; v0 = __{name}(v2, v3, {flags}); v1 = a + 2 * b;", "=r =r r r", is_bare=False
        )
    yield from calls("dp(4a|2a_lo|2a_hi)", "=r r r r")
    yield from calls("dp(4a|2a_lo|2a_hi)", "=r r r r", "(int)v1, (int)v2, (int)v3")
    yield from calls("dp4a", "=r r r r", "make_char4(v1, v1 >> 8, v2, 1), make_char4(v2, 2, v3, v1), (int)v3")
    yield from calls("dp2a_hi", "=r r r r", "make_ushort2(v1, v2), make_uchar4(v2, 2, v3, v1), v3")
    for t in "fd":
        yield from calls(f"{t}(add|sub|mul)_r(n|z|d|u)", f"={t} {t} {t}")
        yield from calls(f"{t}div_r(z|d|u)", f"={t} {t} {t}")
        yield from calls(f"{t}(rcp|sqrt)_r(z|d|u)", f"={t} {t}")
    yield from calls("f(sqrt|rsqrt)_rn", "=f f")
    yield from calls("fmaf_(ieee_rn|ieee_rz|ieee_rd|ieee_ru|rz|rd|ru)", "=f f f f")
    yield from calls("fma_r(z|d|u)", "=d d d d")
    # Products that nearly cancel, and sums that must not be fused.
    for mode in "zdu":
        yield from calls(f"fmaf_r{mode}", "=f f f", "v1, v2, -__fmul_rn(v1, v2)")
        yield from calls(f"fma_r{mode}", "=d d d", "v1, v2, -__dmul_rn(v1, v2)")
    yield from calls("fadd_rn", "=f f f f", "v1 * v2, v3")
    yield Probe("v0 = *(unsigned *)__cvta_shared_to_generic(v1);", "=r s", is_bare=False)
    yield Probe("v0 = __cvta_generic_to_shared(sample.shared) - v1;", "=r s", is_bare=False)
    yield Probe(
        "v0 = *(unsigned *)__cvta_global_to_generic(__cvta_generic_to_global(v1));", "=r p", is_bare=False
    )


FAMILIES = (
    integers,
    carries,
    bits,
    floats,
    approximations,
    comparisons,
    conversions,
    moves,
    video,
    memory,
    warps,
    intrinsics,
)
PROBES = {family.__name__: list(family()) for family in FAMILIES}


def source_text(probes):
    """A translation unit for harness/run.h."""
    functions = "\n".join(probe.function(i) for i, probe in enumerate(probes))
    names = " \\\n".join(f"  X(probe_{i})" for i in range(len(probes)))
    head = '#include <cuda_runtime.h>\n#include "sample.h"\n'
    return f'{head}\n{functions}\n#define EACH_PROBE(X) \\\n{names}\n#include "run.h"\n'
