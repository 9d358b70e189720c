// Definitions decide first, then the instructions that pass values on, and then uses. What is still
// open is an integer.
#include "utils/checks/kinds.h"

#include "targets/amdgpu/subtarget/amdgpu.h"

typedef enum {
    ROLE_INTEGER = 'i',
    ROLE_FLOAT = 'f',
    ROLE_FREE = '?',
    ROLE_LINKED = '=', // agrees with the instruction's other operands of this role
} Role;

// The roles of the register operands in order. The last repeats.
typedef struct {
    const char *names; // after "llvm.amdgcn." or "G_AMDGPU_", with spaces between
    const char *roles;
} Roles;

static const Roles target_roles[] = {
    {"rcp rsq sqrt fract frexp.mant sin cos log exp2 rsq.clamp rcp.legacy rsq.legacy log.clamp "
     "fmul.legacy fdiv.fast fmed3 fmad.ftz div.fixup fma.legacy cubeid cubema cubesc cubetc "
     "cvt.pkrtz fdot2 FMED3 FMIN_LEGACY FMAX_LEGACY CLAMP RCP_IFLAG",
     "f"},
    {"sffbh mul.i24 mul.u24 mulhi.i24 mulhi.u24 mbcnt.lo mbcnt.hi ubfe sbfe alignbyte perm lerp "
     "sad.u8 sad.hi.u8 sad.u16 msad.u8 qsad.pk.u16.u8 mqsad.pk.u16.u8 cvt.pk.i16 cvt.pk.u16 sdot2 "
     "udot2 sdot4 udot4 sdot8 udot8 ballot ds.permute ds.bpermute wavefrontsize if else loop "
     "if.break end.cf workitem.id.x workitem.id.y workitem.id.z workgroup.id.x workgroup.id.y "
     "workgroup.id.z FFBH_U32 FFBL_B32 SMED3 UMED3 MAD_U64_U32 MAD_I64_I32 S_MUL_U64_U32 "
     "S_MUL_I64_I32 CVT_PK_I16_I32 ATOMIC_CMPXCHG WAVE_ADDRESS",
     "i"},
    {"frexp.exp cvt.pknorm.i16 cvt.pknorm.u16", "if"},
    {"CVT_F32_UBYTE0 CVT_F32_UBYTE1 CVT_F32_UBYTE2 CVT_F32_UBYTE3", "fi"},
    {"class cvt.pk.u8.f32", "ifi"},
    {"trig.preop", "ffi"},
    {"div.scale", "fif"},
    {"div.fmas", "ffffi"},
    {"readfirstlane wqm softwqm strict.wwm permlane64 update.dpp", "="},
    {"readlane", "==i"},
    {"writelane", "==i="},
    {"s.buffer.load S_BUFFER_LOAD BUFFER_LOAD BUFFER_STORE", "?i"},
};

static const char *roles_in_target(const Instr *instr)
{
    IntrinsicId intrinsic = instr_intrinsic(instr);
    Text name =
        text_of(intrinsic ? amdgpu_target.intrinsics[intrinsic].name : instr_info(instr)->name);
    text_consume(&name, intrinsic ? "llvm.amdgcn." : "G_AMDGPU_");
    for (size_t i = 0; i < COUNT_OF(target_roles); i++)
        for (Text rest = text_of(target_roles[i].names); rest.size > 0;)
            if (text_equal(text_split(&rest, ' '), name))
                return target_roles[i].roles;
    return NULL;
}

static bool keeps_elements(const Instr *instr, unsigned whole, unsigned part)
{
    Type type = instr_type(instr, whole);
    return type_is_vector(type) &&
           type_element_bits(type) == type_element_bits(instr_type(instr, part));
}

static bool is_half(Type type)
{
    return !type_is_vector(type) && type_bits(type) == 16;
}

static const char *roles_of_float_operation(Opcode opcode)
{
    switch (opcode) {
    case G_FPOWI:
    case G_FLDEXP:
    case G_STRICT_FLDEXP:
        return "ffi";
    case G_FFREXP:
        return "fif";
    case G_SITOFP:
    case G_UITOFP:
        return "fi";
    case G_FPTOSI:
    case G_FPTOUI:
    case G_FPTOSI_SAT:
    case G_FPTOUI_SAT:
    case G_LROUND:
    case G_LLROUND:
    case G_INTRINSIC_LRINT:
    case G_INTRINSIC_LLRINT:
    case G_IS_FPCLASS:
    case G_FCMP:
        return "if";
    default:
        return "f";
    }
}

// NULL if they are unknown. A half travels in an integer's low bits without a bitcast.
static const char *roles_of(const Instr *instr)
{
    switch (instr->opcode) {
    case OP_COPY:
    case OP_PHI:
    case G_PHI:
    case G_FREEZE:
    case G_CONSTANT_FOLD_BARRIER:
    case G_BUILD_VECTOR:
    case G_CONCAT_VECTORS:
    case G_SHUFFLE_VECTOR:
    case G_SPLAT_VECTOR:
    case G_INSERT_SUBVECTOR:
    case G_EXTRACT_SUBVECTOR:
    case G_ATOMICRMW_XCHG:
        return "=";
    case G_SELECT:
        return "=i=";
    case G_EXTRACT_VECTOR_ELT:
        return "==i";
    case G_INSERT_VECTOR_ELT:
        return "===i";
    case G_UNMERGE_VALUES:
        return keeps_elements(instr, instr->operand_count - 1, 0) ? "=" : "i";
    case G_EXTRACT:
        return keeps_elements(instr, 1, 0) ? "=" : "i";
    case G_INSERT:
        return keeps_elements(instr, 1, 2) ? "=" : "i";
    case G_TRUNC:
        return is_half(instr_type(instr, 0)) ? "?i" : "i";
    case G_ANYEXT:
        return is_half(instr_type(instr, 1)) ? "i?" : "i";
    case G_BITCAST:
    case G_LOAD:
    case G_STORE:
    case G_IMPLICIT_DEF:
        return "?";
    case G_FCONSTANT:
        return "f";
    default:
        if (!instr_is(instr, OPCODE_GENERIC))
            return "?";
        if (instr_is(instr, OPCODE_INTRINSIC) || instr->opcode >= FIRST_TARGET_OPCODE)
            return roles_in_target(instr);
        return instr_is(instr, OPCODE_FLOAT) ? roles_of_float_operation(instr->opcode) : "i";
    }
}

static bool can_have_kind(const Function *function, Reg reg)
{
    if (!reg_is_virtual(reg))
        return false;
    Type type = reg_type(function, reg);
    return type_is_valid(type) && !type_is_pointer(type_element(type));
}

static Role role_of(const Instr *instr, unsigned index)
{
    const Operand *operand = &instr->operands[index];
    if (!operand_is_reg(operand) || operand_is_implicit(operand) ||
        !can_have_kind(instr->function, operand->reg))
        return ROLE_FREE;
    const char *roles = roles_of(instr);
    if (!roles)
        return ROLE_FREE;
    for (unsigned i = 0; i < index && roles[1]; i++)
        roles += operand_is_reg(&instr->operands[i]);
    return (Role)*roles;
}

static uint32_t root_of(const Kinds *kinds, Reg reg)
{
    uint32_t index = reg_index(reg);
    while (kinds->parents[index] != index)
        index = kinds->parents[index] = kinds->parents[kinds->parents[index]];
    return index;
}

// The first operand of the linked ones whose elements are as large as this one's.
static Reg leader_of(const Instr *instr, unsigned index)
{
    unsigned bits = type_element_bits(instr_type(instr, index));
    unsigned first = 0;
    while (role_of(instr, first) != ROLE_LINKED ||
           type_element_bits(instr_type(instr, first)) != bits)
        first++;
    return instr_reg(instr, first);
}

static void link_operand(Kinds *kinds, const Instr *instr, unsigned index)
{
    uint32_t leader = root_of(kinds, leader_of(instr, index));
    uint32_t own = root_of(kinds, instr_reg(instr, index));
    if (kinds->kinds[leader] == TYPE_ANY)
        kinds->parents[leader] = own;
    else if (kinds->kinds[own] == TYPE_ANY || kinds->kinds[own] == kinds->kinds[leader])
        kinds->parents[own] = leader;
}

typedef enum { STEP_DEFINITIONS, STEP_LINKS, STEP_USES, STEP_COUNT } Step;

static void take_step(Kinds *kinds, Step step, const Instr *instr)
{
    for (unsigned i = 0; i < instr->operand_count; i++) {
        Role role = role_of(instr, i);
        if (role == ROLE_LINKED && step == STEP_LINKS)
            link_operand(kinds, instr, i);
        if (role == ROLE_LINKED || role == ROLE_FREE ||
            step != (operand_is_def(&instr->operands[i]) ? STEP_DEFINITIONS : STEP_USES))
            continue;
        TypeKind *kind = &kinds->kinds[root_of(kinds, instr_reg(instr, i))];
        if (*kind == TYPE_ANY)
            *kind = role == ROLE_FLOAT ? TYPE_FLOAT : TYPE_INTEGER;
    }
}

static bool lacks_a_kind(const Instr *instr)
{
    for (unsigned i = 0; i < instr->operand_count; i++)
        if (operand_is_reg(&instr->operands[i]) &&
            can_have_kind(instr->function, instr_reg(instr, i)) &&
            type_kind(instr_type(instr, i)) == TYPE_ANY)
            return true;
    return false;
}

const Instr *infer_kinds(Kinds *kinds, Arena *arena, const Function *function)
{
    FOR_EACH_BLOCK(block, function)
        FOR_EACH_INSTR(instr, block)
            if (!roles_of(instr) && lacks_a_kind(instr))
                return instr;
    uint32_t count = function->regs.count;
    *kinds =
        (Kinds){function, ARENA_ARRAY(arena, uint32_t, count), ARENA_ARRAY(arena, TypeKind, count)};
    for (uint32_t i = 0; i < count; i++) {
        kinds->parents[i] = i;
        kinds->kinds[i] = type_kind(function->regs.items[i].type);
    }
    for (Step step = 0; step < STEP_COUNT; step++)
        FOR_EACH_BLOCK(block, function)
            FOR_EACH_INSTR(instr, block)
                take_step(kinds, step, instr);
    return NULL;
}

static TypeKind kind_that_fits(Type type, TypeKind kind)
{
    unsigned bits = type_element_bits(type);
    if (kind == TYPE_FLOAT && bits != 16 && bits != 32 && bits != 64)
        return TYPE_ANY;
    return kind == TYPE_ANY ? TYPE_INTEGER : kind;
}

TypeKind kind_of_reg(const Kinds *kinds, Reg reg)
{
    if (!can_have_kind(kinds->function, reg))
        return TYPE_ANY;
    return kind_that_fits(reg_type(kinds->function, reg), kinds->kinds[root_of(kinds, reg)]);
}

TypeKind kind_for_operand(const Kinds *kinds, const Instr *instr, unsigned index)
{
    Reg reg = instr_reg(instr, index);
    TypeKind own = kind_of_reg(kinds, reg);
    Role role = role_of(instr, index);
    if (role == ROLE_FREE || own == TYPE_ANY || type_kind(instr_type(instr, index)) != TYPE_ANY)
        return own;
    TypeKind wanted = role == ROLE_LINKED  ? kind_of_reg(kinds, leader_of(instr, index))
                      : role == ROLE_FLOAT ? kind_that_fits(instr_type(instr, index), TYPE_FLOAT)
                                           : TYPE_INTEGER;
    return wanted == TYPE_ANY ? own : wanted;
}
