"""How to write a valid instruction of each opcode with random types."""

from function import (FLOAT_FLAGS, FLOAT_NAMES, INTEGER_FLAGS, ODD_BITS, POINTER_BITS, USUAL_BITS,
                      Function, Type, fill, generate, makes, pointer)

__all__ = ["generate"]

S1, S32 = Type(1), Type(32)


def other_bits(f: Function) -> int:
    return f.rng.choice(ODD_BITS if f.chance(0.2 if f.oddness else 0.01) else USUAL_BITS)


@makes("ADD SUB MUL AND OR XOR SMIN SMAX UMIN UMAX UMULH SMULH UADDSAT USUBSAT SADDSAT SSUBSAT")
def binary(f: Function, opcode: str) -> None:
    t = f.integer_type()
    flags = f.some_flags(INTEGER_FLAGS.get(opcode, "").split())
    f.operation([t], opcode, f.value(t), f.value(t, 0.2), flags=flags)


@makes("SDIV UDIV SREM UREM SDIVREM UDIVREM")
def divide(f: Function, opcode: str) -> None:
    t = f.integer_type(lambda t: t.lanes <= 4)
    f.operation([t, t] if "DIVREM" in opcode else [t], opcode, f.value(t), f.value(t, 0.2))


@makes("ABS BITREVERSE BSWAP FREEZE")
def unary(f: Function, opcode: str) -> None:
    t = f.integer_type(lambda t: opcode != "G_BSWAP" or t.element_bits % 16 == 0)
    f.operation([t], opcode, f.value(t))


@makes("CTLZ CTTZ CTLZ_ZERO_UNDEF CTTZ_ZERO_UNDEF CTPOP")
def count(f: Function, opcode: str) -> None:
    t = f.integer_type()
    f.operation([f.rng.choice([t, t.with_bits(32)])], opcode, f.value(t))


@makes("SHL LSHR ASHR ROTL ROTR FSHL FSHR SSHLSAT USHLSAT")
def shift(f: Function, opcode: str) -> None:
    t = f.integer_type()
    by = t.with_bits(32) if opcode in ("G_SHL", "G_LSHR", "G_ASHR") and f.chance(0.5) else t
    values = [f.value(t) for _ in range(2 if opcode.startswith("G_FSH") else 1)]
    amount = f.constant(by, f.rng.randrange(t.element_bits)) if f.chance(0.4) else f.value(by)
    f.operation([t], opcode, *values, amount,
                flags=f.some_flags(INTEGER_FLAGS.get(opcode, "").split()))


@makes("UADDO USUBO SADDO SSUBO UMULO SMULO UADDE USUBE SADDE SSUBE")
def carrying(f: Function, opcode: str) -> None:
    t = f.integer_type()
    carry_in = [f.value(t.with_bits(1))] if opcode.endswith("E") else []
    f.operation([t, t.with_bits(1)], opcode, f.value(t), f.value(t), *carry_in)


@makes("SBFX UBFX")
def bit_field(f: Function, opcode: str) -> None:
    t = f.integer_type(lambda t: t.lanes == 1)
    by = f.rng.choice([t, S32])
    f.operation([t], opcode, f.value(t), f.value(by, 0.5), f.value(by, 0.5))


@makes("SEXT_INREG")
def extend_in_place(f: Function, opcode: str) -> None:
    t = f.integer_type(lambda t: t.element_bits > 1)
    f.operation([t], opcode, f.value(t), f.rng.randrange(1, t.element_bits))


@makes("ANYEXT SEXT ZEXT TRUNC")
def resize(f: Function, opcode: str) -> None:
    t = f.integer_type(
        lambda t: t.element_bits > 1 if opcode == "G_TRUNC" else t.element_bits < 128)
    bits = t.element_bits
    while bits == t.element_bits or (bits < t.element_bits) != (opcode == "G_TRUNC"):
        bits = other_bits(f)
    f.operation([t.with_bits(bits)], opcode, f.value(t))


@makes("ICMP")
def compare(f: Function, opcode: str) -> None:
    t = f.pick_type()
    predicate = f.rng.choice("eq ne ugt uge ult ule sgt sge slt sle".split())
    f.operation([t.with_bits(1)], opcode, f"intpred({predicate})", f.value(t), f.value(t, 0.3))


@makes("SCMP UCMP")
def three_way(f: Function, opcode: str) -> None:
    t = f.integer_type()
    f.operation([t.with_bits(f.rng.choice([2, 8, 32]))], opcode, f.value(t), f.value(t))


@makes("SELECT")
def select(f: Function, opcode: str) -> None:
    t = f.pick_type()
    f.operation([t], opcode, f.value(f.rng.choice([S1, t.with_bits(1)])), f.value(t), f.value(t))


def branch_condition(f: Function) -> str:
    return f.emit(S1, f"G_ICMP intpred(eq), {f.value(S32)}, {f.value(S32, 0.5)}")


def arm(f: Function, types: list[Type]) -> list[str]:
    """Some operations in new blocks, and what they hand to a PHI of each type."""
    f.start_block()
    with f.scope():
        fill(f, "", f.rng.choice([0, 1, 1, 2]) if f.depth < 2 else 0)
        return [f"{f.value(t)}, %bb.{f.block}" for t in types]


def diamond(f: Function, types: list[Type]) -> None:
    has_else = f.chance(0.5)
    others = [] if has_else else [f"{f.value(t)}, %bb.{f.block}" for t in types]
    top = f.block
    f.lines += [f"G_BRCOND {branch_condition(f)}, %bb.{top + 1}", f"G_BR <{top}.else>"]
    values = arm(f, types)
    f.resolve(f"<{top}.else>", f"%bb.{f.block + 1}")
    f.lines.append(f"G_BR <{top}.join>")
    if has_else:
        others = arm(f, types)
    f.resolve(f"<{top}.join>", f"%bb.{f.block + 1}")
    f.start_block()
    for t, value, other in zip(types, values, others):
        f.operation([t], "G_PHI", other, value)


def loop(f: Function, types: list[Type]) -> None:
    firsts = [f"{f.value(t)}, %bb.{f.block}" for t in types]
    header = f.start_block()
    for index, t in enumerate(types):
        f.operation([t], "G_PHI", firsts[index], f"<{header}.{index}>")
    f.depth += 1
    fill(f, "", f.rng.choice([1, 2]) if f.depth < 2 else 0)
    f.depth -= 1
    for index, t in enumerate(types):
        f.resolve(f"<{header}.{index}>", f"{f.value(t)}, %bb.{f.block}")
    f.lines += [f"G_BRCOND {branch_condition(f)}, %bb.{header}", f"G_BR %bb.{f.block + 1}"]
    f.start_block()


@makes("PHI")
def control_flow(f: Function, _: str) -> None:
    (loop if f.chance(0.3) else diamond)(f, [f.pick_type() for _ in range(f.rng.choice([1, 1, 2]))])


def float_maker(opcodes: str, operand_count: int) -> None:
    @makes(opcodes)
    def make(f: Function, opcode: str) -> None:
        t = f.float_type()
        operands = [f.float_value(t) for _ in range(operand_count)]
        f.operation([t], opcode, *operands, flags=f.some_flags(FLOAT_FLAGS))


float_maker("FNEG FABS FCANONICALIZE FSQRT FEXP FEXP2 FEXP10 FLOG FLOG2 FLOG10 FSIN FCOS FCEIL "
            "FFLOOR FRINT FNEARBYINT INTRINSIC_TRUNC INTRINSIC_ROUND INTRINSIC_ROUNDEVEN", 1)
float_maker("FADD FSUB FMUL FDIV FREM FPOW FCOPYSIGN FMINNUM FMAXNUM FMINNUM_IEEE FMAXNUM_IEEE "
            "FMINIMUM FMAXIMUM FMINIMUMNUM FMAXIMUMNUM STRICT_FADD STRICT_FSUB STRICT_FMUL", 2)
float_maker("FMA FMAD STRICT_FMA", 3)


@makes("FLDEXP FPOWI FFREXP")
def with_exponent(f: Function, opcode: str) -> None:
    t = f.float_type()
    t = t.element if opcode == "G_FPOWI" else t
    exponent = S32 if opcode == "G_FPOWI" else t.with_bits(f.rng.choice([16, 32, 32]))
    if opcode == "G_FFREXP":
        f.operation([t, exponent], opcode, f.float_value(t))
    else:
        f.operation([t], opcode, f.float_value(t), f.value(exponent))


@makes("FCMP IS_FPCLASS")
def float_test(f: Function, opcode: str) -> None:
    t = f.float_type()
    predicate = f.rng.choice("oeq ogt oge olt ole one ord uno ueq ugt uge ult ule une".split())
    if opcode == "G_FCMP":
        f.operation([t.with_bits(1)], opcode, f"floatpred({predicate})", f.float_value(t),
                    f.float_value(t), flags=f.some_flags(FLOAT_FLAGS))
    else:
        f.operation([t.with_bits(1)], opcode, f.float_value(t), f.rng.randrange(1024))


@makes("FPEXT FPTRUNC")
def float_resize(f: Function, opcode: str) -> None:
    small, large = (f.float_type().with_bits(n) for n in sorted(f.rng.sample([16, 32, 64], 2)))
    large = large.with_lanes(small.lanes)
    source, result = (small, large) if opcode == "G_FPEXT" else (large, small)
    f.operation([result], opcode, f.float_value(source))


@makes("FPTOSI FPTOUI FPTOSI_SAT FPTOUI_SAT LROUND INTRINSIC_LRINT")
def to_integer(f: Function, opcode: str) -> None:
    t = f.float_type()
    f.operation([t.with_bits(other_bits(f))], opcode, f.float_value(t))


@makes("SITOFP UITOFP")
def to_float(f: Function, opcode: str) -> None:
    t = f.integer_type()
    f.operation([t.with_bits(f.rng.choice(list(FLOAT_NAMES)))], opcode, f.value(t))


@makes("BITCAST")
def bitcast(f: Function, opcode: str) -> None:
    t = f.integer_type(lambda t: t.bits % 16 == 0)
    shapes = [Type(n, t.bits // n) for n in (8, 16, 32, 64, t.bits) if t.bits % n == 0]
    f.operation([f.rng.choice([shape for shape in shapes if shape != t])], opcode, f.value(t))


@makes("MERGE_VALUES BUILD_VECTOR CONCAT_VECTORS")
def merge(f: Function, opcode: str) -> None:
    parts = f.rng.choice([2, 2, 3, 4, 5, 8])
    t = f.integer_type(lambda t: (t.lanes > 1) == ("CONCAT" in opcode) and t.bits * parts <= 1024)
    whole = Type(t.bits * parts) if "MERGE" in opcode else t.with_lanes(t.lanes * parts)
    f.operation([whole], opcode, *(f.value(t) for _ in range(parts)))


@makes("UNMERGE_VALUES")
def unmerge(f: Function, opcode: str) -> None:
    t = f.pick_type(lambda t: t.lanes > 1 or (t.space is None and t.bits % 2 == 0))
    size = t.lanes if t.lanes > 1 else t.bits
    parts = f.rng.choice([n for n in range(2, 17) if size % n == 0] or [size])
    piece = t.with_lanes(size // parts) if t.lanes > 1 else Type(size // parts)
    f.operation([piece] * parts, opcode, f.value(t))


@makes("EXTRACT INSERT")
def bit_range(f: Function, opcode: str) -> None:
    t = f.integer_type(lambda t: t.bits > 16)
    if t.lanes > 1:
        piece = t.with_lanes(f.rng.randrange(1, t.lanes))
        offset = t.element_bits * f.rng.randint(0, t.lanes - piece.lanes)
    else:
        piece = Type(f.rng.choice([n for n in (1, 8, 16, 32, 64) if n < t.bits]))
        offset = f.rng.randrange(0, t.bits - piece.bits + 1, f.rng.choice([1, 8, 16, 32]))
    if opcode == "G_EXTRACT":
        f.operation([piece], opcode, f.value(t), offset)
    else:
        f.operation([t], opcode, f.value(t), f.value(piece), offset)


@makes("EXTRACT_VECTOR_ELT INSERT_VECTOR_ELT")
def lane(f: Function, opcode: str) -> None:
    t = f.vector_type()
    index = f.constant(S32, f.rng.randint(0, t.lanes)) if f.chance(0.5) else f.value(S32, 0)
    if opcode == "G_EXTRACT_VECTOR_ELT":
        f.operation([t.element], opcode, f.value(t), index)
    else:
        f.operation([t], opcode, f.value(t), f.value(t.element), index)


@makes("SHUFFLE_VECTOR")
def shuffle(f: Function, opcode: str) -> None:
    t = f.vector_type()
    mask = ["undef" if f.chance(0.1) else str(f.rng.randrange(2 * t.lanes))
            for _ in range(f.rng.choice([2, 3, 4, t.lanes, t.lanes]))]
    f.operation([t.with_lanes(len(mask))], opcode, f.value(t), f.value(t),
                f"shufflemask({', '.join(mask)})")


@makes("VECREDUCE_ADD VECREDUCE_AND VECREDUCE_SMAX VECREDUCE_FMIN")
def reduce(f: Function, opcode: str) -> None:
    t = f.integer_type(lambda t: t.lanes > 1 and t.element_bits in FLOAT_NAMES)
    f.operation([t.element], opcode, f.value(t))


@makes("PTR_ADD PTRMASK PTRTOINT INTTOPTR")
def address(f: Function, opcode: str) -> None:
    p = f.pick_type(lambda t: t.space is not None and (t.lanes == 1 or opcode != "G_PTRMASK"))
    is_free = opcode != "G_PTR_ADD" and f.chance(0.4)
    integer = p.with_bits(other_bits(f) if is_free else p.element_bits)
    if opcode == "G_PTRTOINT":
        f.operation([integer], opcode, f.value(p))
    elif opcode == "G_INTTOPTR":
        f.operation([p], opcode, f.value(integer))
    else:
        f.operation([p], opcode, f.value(p), f.value(integer, 0.5))


def address_in(f: Function, space: int) -> str:
    p = pointer(space)
    if not f.chance(0.3):
        return f.value(p)
    offset = f.constant(Type(p.bits), f.rng.choice([4, 16, 255, 1020, 4095, 4096, 65536, -4]))
    return f.emit(p, f"G_PTR_ADD {f.value(p)}, {offset}")


@makes("LOAD STORE SEXTLOAD ZEXTLOAD")
def access(f: Function, opcode: str) -> None:
    extends = "EXT" in opcode or f.chance(0.15)
    t = f.integer_type(lambda t: t.lanes == 1 and t.bits > 8) if extends else f.pick_type()
    in_memory = Type(f.rng.choice([n for n in (8, 16, 24, 32) if n < t.bits])) if extends else t
    spaces = [0, 1, 1, 2, 3, 3, 5] if opcode == "G_STORE" else [1, 4, *POINTER_BITS]
    used = [space for name in f.inputs if (space := f.types[name].space) in spaces]
    space = f.rng.choice(used if used and f.chance(f.sharing) else spaces)
    where = f"({in_memory}), align {1 << f.rng.randrange(6)}, addrspace {space}"
    volatile = "volatile " if f.chance(0.1) else ""
    if opcode == "G_STORE":
        f.operation([], opcode, f.value(t), address_in(f, space), memory=f"{volatile}store {where}")
    else:
        f.operation([t], opcode, address_in(f, space), memory=f"{volatile}load {where}")


@makes("ATOMICRMW_XCHG ATOMICRMW_ADD ATOMICRMW_UMAX ATOMIC_CMPXCHG ATOMIC_CMPXCHG_WITH_SUCCESS")
def atomic(f: Function, opcode: str) -> None:
    t, space = Type(f.rng.choice([32, 64])), f.rng.choice([0, 1, 2, 3])
    values = [f.value(t) for _ in range(2 if "CMPXCHG" in opcode else 1)]
    f.operation([t, S1] if "SUCCESS" in opcode else [t], opcode, address_in(f, space), *values,
                memory=f"load store seq_cst ({t}), addrspace {space}")


@makes("MEMCPY MEMMOVE MEMCPY_INLINE MEMSET")
def block_of_memory(f: Function, opcode: str) -> None:
    to, source = f.rng.choice([1, 1, 3]), f.rng.choice([1, 4])
    size = f.constant(Type(64), f.rng.choice([1, 3, 4, 7, 8, 16, 20, 33]))
    store = f"store (s8), align {1 << f.rng.randrange(5)}, addrspace {to}"
    if opcode == "G_MEMSET":
        f.operation([], opcode, address_in(f, to), f.value(Type(8), 0.5), size, 0, memory=store)
    else:
        f.operation([], opcode, address_in(f, to), address_in(f, source), size,
                    *[0] * (opcode != "G_MEMCPY_INLINE"),
                    memory=f"{store}), (load (s8), align 4, addrspace {source}")
