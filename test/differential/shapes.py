"""Idioms that are no expression of one type: addresses, vectors, pieces, loads and branches."""

from function import Type, pointer
from idioms import S1, S16, S32, S64, Idioms, generate_idioms, shape

__all__ = ["generate_idioms"]

OFFSETS = [0, 1, 2, 4, 8, 16, 1020, 1024, 2044, 2048, 4092, 4095, 4096, 65532, 65536, 2**20 - 4,
           2**20, 2**23 - 4, -4, -8, -2048, -4096]


def shared(f: Idioms, name: str, share: float = 0.15) -> str:
    f.kept += [name] * f.chance(share)
    return name


def offset(f: Idioms, type_: Type) -> str:
    if f.chance(0.65):
        return f.constant(type_, f.rng.choice(OFFSETS))
    if f.chance(0.5):
        flags = f.some_flags(["nuw", "nsw"])
        return f.emit(type_, f"{flags} G_ADD {f.argument(type_)}, {offset(f, type_)}")
    return f.argument(type_)


@shape
def addresses(f: Idioms) -> str:
    p = pointer(f.rng.choice([0, 1, 1, 3, 4, 5]))
    integer = Type(p.bits)
    address = f.rng.choice([f.argument] * 8 + [lambda _: f.constant(p, 0), lambda _: f.emit(
        p, f"G_INTTOPTR {f.some_value(f.rng.choice([S32, S64, integer]))}")])(p)
    for _ in range(f.rng.randint(1, 3)):
        flags = f.rng.choice(["", "", "nuw", "nuw inbounds", "nusw inbounds", "nuw nusw inbounds", "nusw"])
        address = shared(f, f.emit(p, f"{flags} G_PTR_ADD {address}, {offset(f, integer)}"), 0.4)
        if f.chance(0.1):
            number = f.emit(integer, f"G_PTRTOINT {address}")
            if f.chance(0.5):
                number = f.emit(integer, f"G_ADD {number}, {offset(f, integer)}")
            address = f.emit(p, f"G_INTTOPTR {number}")
    if f.chance(0.15):
        return f.emit(f.rng.choice([S32, S64]), f"G_PTRTOINT {address}")
    t = f.rng.choice([S16, S32, S32, S64])
    return f.emit(t, f"G_LOAD {address} :: (load ({t}), addrspace {p.space})")


def index(f: Idioms, vector: Type) -> str:
    if f.chance(0.8):
        return f.constant(S32, f.rng.randrange(vector.lanes + f.chance(0.1)))
    return f.term((f.rng.choice("aau"), []), S32, 32, False)


def elements_of(f: Idioms, t: Type, depth: int) -> list[str]:
    if depth > 0 and f.chance(0.3):
        wide = t.with_bits(f.rng.choice([t.element_bits, 2 * t.element_bits]))
        wide = wide.with_lanes(2) if t.lanes == 4 and f.chance(0.5) else wide
        pieces = f.define([wide.element] * wide.lanes, f"G_UNMERGE_VALUES {vector(f, wide, depth - 1)}")
        if wide.element != t.element:
            pieces = [f.emit(t.element, f"G_TRUNC {piece}") for piece in pieces]
        return pieces + [f.emit(t.element, "G_IMPLICIT_DEF")] * (t.lanes - wide.lanes)
    return [element(f, t.element, depth - 1) for _ in range(t.lanes)]


def shuffle(f: Idioms, t: Type, depth: int) -> str:
    source = t.with_lanes(f.rng.choice([2, 4, t.lanes]))
    picks = range(*f.rng.choice([(0, 2 * source.lanes)] * 2 + [(source.lanes,), (source.lanes, 2 * source.lanes)]))
    mask = ["undef" if f.chance(0.15) else str(f.rng.choice(picks)) for _ in range(t.lanes)]
    if t.lanes == 4 and source.lanes % 2 == 0 and f.chance(0.5):
        mask = [str(first + i) if first >= 0 else "undef"
                for first in f.rng.choices([-1, *picks[::2]], k=2) for i in range(2)]
    return (f"G_SHUFFLE_VECTOR {vector(f, source, depth - 1)}, {vector(f, source, depth - 1)}, "
            f"shufflemask({', '.join(mask)})")


def vector(f: Idioms, t: Type, depth: int) -> str:
    kind = f.rng.choice("list list insert insert shuffle concat cast load".split() if depth > 0 else
                        "list value value".split())
    if kind == "insert":
        into, at = vector(f, t, depth - f.chance(0.5)), index(f, t)
        value = (f.emit(t.element, f"G_EXTRACT_VECTOR_ELT {into}, {at}") if f.chance(0.15) else
                 element(f, t.element, depth - 2))
        text = f"G_INSERT_VECTOR_ELT {into}, {value}, {at}"
    elif kind == "shuffle":
        text = shuffle(f, t, depth)
    elif kind == "concat" and t.lanes == 4:
        text = f"G_CONCAT_VECTORS {', '.join(vector(f, t.with_lanes(2), depth - 1) for _ in range(2))}"
    elif kind == "cast" and t.element_bits <= 32:
        other = t.with_bits(f.rng.choice([n for n in (16, 32, 64) if n != t.element_bits]))
        text = f"{'G_TRUNC' if other.bits > t.bits else 'G_ANYEXT'} {vector(f, other, depth - 1)}"
    elif kind == "list":
        text = f"G_BUILD_VECTOR {', '.join(elements_of(f, t, depth))}"
    else:
        return f.load(t) if kind == "load" else f.some_value(t)
    return shared(f, f.emit(t, text))


def element(f: Idioms, t: Type, depth: int) -> str:
    if depth <= 0 or f.chance(0.3):
        return f.some_value(t)
    whole = t.with_lanes(f.rng.choice([2, 2, 3, 4]))
    source = vector(f, whole, depth)
    if f.chance(0.15):
        f.kept += [f.emit(t, f"G_EXTRACT_VECTOR_ELT {source}, {f.constant(S32, i)}")
                   for i in range(whole.lanes)]
    return f.emit(t, f"G_EXTRACT_VECTOR_ELT {source}, {index(f, whole)}")


@shape
def vectors(f: Idioms) -> str:
    t = Type(f.rng.choice([16, 32, 32, 64]), f.rng.choice([2, 3, 4, 4]))
    return vector(f, t, 2)


@shape
def elements(f: Idioms) -> str:
    return element(f, f.rng.choice([S16, S32, S32, S64]), 2)


@shape
def pieces(f: Idioms) -> str:
    part = f.rng.choice([S16, S32, S32, Type(16, 2), Type(32, 2)])
    whole = Type(2 * part.bits) if part.lanes == 1 else part.with_lanes(4)
    parts = ", ".join(f.some_value(part) for _ in range(2))
    merge = "G_MERGE_VALUES" if part.lanes == 1 else "G_CONCAT_VECTORS"
    kind = f.rng.randrange(5)
    if kind == 0:
        source = f.emit(whole, f"{merge} {parts}")
    elif kind == 1 and part.lanes == 1:
        source = f.emit(whole, f"G_BITCAST {f.emit(part.with_lanes(2), f'G_BUILD_VECTOR {parts}')}")
    elif kind == 2 and part.lanes == 1:
        source = f.emit(whole, f"G_ZEXT {f.some_value(f.rng.choice([Type(8), part]))}")
    else:
        source = vector(f, whole, 1) if part.lanes > 1 else f.some_value(whole)
    if f.chance(0.15):
        return source
    low, high = f.define([part, part], f"G_UNMERGE_VALUES {shared(f, source)}")
    if f.chance(0.3):
        return f.emit(whole, f"{merge} {low}, {high}")
    f.kept += [high] * f.chance(0.7)
    return low


@shape
def halves(f: Idioms) -> str:
    pair = Type(16, 2)
    word = f.emit(S32, f"G_BITCAST {vector(f, pair, f.rng.randrange(2))}")
    shifted = f.emit(S32, f"G_LSHR {word}, {f.constant(S32, f.rng.choice([16, 16, 16, 8]))}")
    low, high = (f.emit(S16, f"G_TRUNC {each}") for each in (word, shifted))
    if f.chance(0.3):
        return f.rng.choice([low, high, f.emit(pair, f"G_BITCAST {word}")])
    other = f.rng.choice([high, f.emit(S16, "G_IMPLICIT_DEF"), f.load(S16)])
    if f.chance(0.3):
        low, other = f.load(S16), high
    return f.emit(pair, f"G_BUILD_VECTOR {low}, {other}")


@shape
def loaded_bytes(f: Idioms) -> str:
    t, bits = f.rng.choice([(S16, 8), (S32, 8), (S32, 16), (S64, 16), (S64, 32)])
    p = pointer(f.rng.choice([1, 3, 4]))
    base, count = f.argument(p), t.bits // bits
    step = f.rng.choice([1, bits // 8])
    places = list(range(count))[::f.rng.choice([1, 1, -1])]
    value = ""
    for number in f.rng.sample(range(count), count):
        distance = f.constant(Type(p.bits), number * step)
        address = f.emit(p, f"G_PTR_ADD {base}, {distance}")
        align = f.rng.choice([1, 4, 8]) if number == 0 else 1
        part = f.emit(t, f"G_ZEXTLOAD {address} :: (load (s{bits}), align {align}, addrspace {p.space})")
        part = shared(f, f.emit(t, f"G_SHL {part}, {f.constant(S32, places[number] * bits)}"), 0.03)
        value = f.emit(t, f"G_OR {value}, {part}") if value else part
        if f.chance(0.05):
            f.lines.append(f"G_STORE {f.some_value(S32)}, {f.argument(pointer(1))} :: (store (s32), addrspace 1)")
    return value


@shape
def branches(f: Idioms) -> str:
    t = f.rng.choice([Type(8), S16, S32])
    f.nesting = 1
    values = [f.rng.choice([f.load, f.some_value])(t)]
    early = f.load(t)
    f.lines += [f"G_BRCOND {f.idiom(S1, False)}, %bb.{f.rng.choice(['1', '2'])}"]
    f.lines.append(f"G_BR %bb.{2 if f.lines[-1].endswith('1') else 1}")
    f.start_block()
    kept, f.kept, f.bound = f.kept, [], {}
    values.append(f.rng.choice([f.load, f.some_value, lambda _: early, lambda _: values[0]])(t))
    f.lines.append("G_BR %bb.2")
    f.start_block()
    f.kept = kept
    phi = f.emit(t, f"G_PHI {values[0]}, %bb.0, {values[1]}, %bb.1")
    extensions = ["G_ZEXT", "G_SEXT", "G_ANYEXT"]
    f.kept += [f.emit(f.rng.choice([Type(2 * t.bits), S64]), f"{f.rng.choice(extensions)} {early}")
               for _ in range(f.rng.randrange(4))]
    return f.emit(Type(2 * t.bits), f"{f.rng.choice(extensions)} {phi}")
