// The addresses of functions and global variables.
#include "mir/support/bits.h"
#include "targets/amdgpu/legalize/abi/abi.h"

// Named barriers are given addresses from here on, beyond all real local memory.
enum { FIRST_BARRIER_ADDRESS = 0x802000 };

static Operand symbol_operand(const IrValue *global, unsigned relocation)
{
    return (Operand){.kind = OPERAND_GLOBAL, .target_flags = (uint8_t)relocation, .global = global};
}

static bool has_external_linkage(const IrValue *global)
{
    return global->linkage.size == 0 || text_is(global->linkage, "external");
}

static bool absolute_address(const IrValue *variable, uint64_t *address)
{
    const Metadata *range = ir_attachment(variable, "absolute_symbol");
    WideInt first;
    WideInt end;
    if (variable->address_space != SPACE_LOCAL || !range || !metadata_integer(range, 0, &first) ||
        !metadata_integer(range, 1, &end))
        return false;
    *address = wide_word(first, 0);
    return *address <= UINT32_MAX && wide_word(end, 0) == *address + 1;
}

// May the function lay out local memory itself?
static bool owns_local_memory(const IrValue *function)
{
    return amdgpu_is_kernel(function) || amdgpu_is_shader(function) ||
           text_is(function->calling_convention, "amdgpu_gfx");
}

static uint64_t reserve(uint64_t *used, const IrValue *variable)
{
    uint64_t offset = round_up(*used, MAX(variable->align, 1));
    *used = offset + variable->size;
    return offset;
}

// A variable of local or region memory gets its place when it is first mentioned.
static uint64_t variable_offset(Function *function, const IrValue *variable)
{
    FunctionInfo *info = amdgpu_function_info(function);
    uint64_t *offset = map_get_number(&info->variable_offsets, (uintptr_t)variable);
    if (offset)
        return *offset;
    offset = ARENA_NEW(function->arena, uint64_t);
    map_put_number(function->arena, &info->variable_offsets, (uintptr_t)variable, offset);
    if (variable->address_space == SPACE_LOCAL) {
        *offset = reserve(&info->static_lds_size, variable);
        info->lds_size = round_up(info->static_lds_size, MAX(info->dynamic_lds_align, 1));
    } else {
        *offset = reserve(&info->static_gds_size, variable);
        info->gds_size = info->static_gds_size;
    }
    return *offset;
}

// An array whose size the launch decides lies behind all other variables.
static void build_dynamic_address(Builder *b, Reg result, const IrValue *variable)
{
    FunctionInfo *info = amdgpu_function_info(b->function);
    if (variable->align > info->dynamic_lds_align) {
        info->dynamic_lds_align = variable->align;
        info->lds_size = round_up(info->static_lds_size, variable->align);
    }
    Instr *size = build_bare_intrinsic(b, INTRINSIC_AMDGCN_GROUPSTATICSIZE, DESTS(DEST(I32)));
    build_inttoptr(b, result, instr_result(size));
}

static Outcome lower_local_address(Builder *b, Instr *instr, const IrValue *variable)
{
    Reg result = instr_result(instr);
    uint64_t address = 0;
    bool is_absolute = absolute_address(variable, &address);
    bool is_external = has_external_linkage(variable);

    if (!owns_local_memory(b->function->ir) && !text_is(variable->name, "llvm.amdgcn.module.lds") &&
        !(is_absolute && address >= FIRST_BARRIER_ADDRESS)) {
        // Only a warning, since the function may well be dead.
        report_unsupported(b, SEVERITY_WARNING, "local memory global used by non-kernel function");
        build_bare(b, G_TRAP);
        build_undef(b, result);
    } else if (is_external && !builds_for(b, FEATURE_AMDHSA_OS) &&
               !builds_for(b, FEATURE_AMDPAL_OS)) {
        Operand symbol = instr->operands[1];
        symbol.target_flags = SYMBOL_ABS32_LO;
        instr_set_operand(instr, 1, symbol);
        return OUTCOME_SETTLED;
    } else if (is_external && variable->size == 0 && variable->address_space == SPACE_LOCAL) {
        build_dynamic_address(b, result, variable);
    } else {
        build_constant(b, result,
                       (int64_t)(is_absolute ? address : variable_offset(b->function, variable)));
    }
    return OUTCOME_REPLACED;
}

static Reg with_default_class(Builder *b, Reg reg, RegClassId reg_class)
{
    if (!reg_info(b->function, reg)->reg_class)
        reg_set_class(b->function, reg, reg_class);
    return reg;
}

// The result itself, unless it has a class already, which may be the wrong one.
static Reg scalar_result(Builder *b, Reg result, RegClassId reg_class)
{
    if (reg_info(b->function, result)->reg_class)
        result = new_reg(b, integer_type(type_bits(type_of(b, result))));
    return with_default_class(b, result, reg_class);
}

static Reg build_address_word(Builder *b, Reg word, const IrValue *global, unsigned relocation)
{
    build_machine(b, OP_S_MOV_B32, def_operand(word), symbol_operand(global, relocation));
    return word;
}

static void build_absolute_address(Builder *b, Reg result, const IrValue *global)
{
    Reg address;
    if (type_bits(type_of(b, result)) == 32) {
        address = scalar_result(b, result, CLASS_SREG_32);
        build_address_word(b, address, global, SYMBOL_ABS32_LO);
    } else if (builds_for(b, FEATURE_64_BIT_LITERALS)) {
        address = with_default_class(b, result, CLASS_SREG_64);
        build_machine(b, OP_S_MOV_B64, def_operand(address), symbol_operand(global, SYMBOL_ABS64));
    } else {
        Reg low =
            build_address_word(b, new_reg_of_class(b, I32, CLASS_SREG_32), global, SYMBOL_ABS32_LO);
        Reg high =
            build_address_word(b, new_reg_of_class(b, I32, CLASS_SREG_32), global, SYMBOL_ABS32_HI);
        address = build_merge(b, scalar_result(b, result, CLASS_SREG_64), REGS(low, high));
    }
    if (!reg_equal(address, result))
        build_cast(b, result, address);
}

// Of the global itself, or of its entry in the global offset table.
static Reg build_relative_address(Builder *b, Reg address, const IrValue *global, bool of_entry)
{
    Operand result = def_operand(with_default_class(b, address, CLASS_SREG_64));
    if (builds_for(b, FEATURE_64_BIT_LITERALS)) {
        build_machine(b, OP_SI_PC_ADD_REL_OFFSET64, result,
                      symbol_operand(global, of_entry ? SYMBOL_GOTPCREL64 : SYMBOL_REL64));
    } else {
        unsigned low = of_entry ? SYMBOL_GOTPCREL32_LO : SYMBOL_REL32_LO;
        unsigned high = of_entry ? SYMBOL_GOTPCREL32_HI : SYMBOL_REL32_HI;
        build_machine(b, OP_SI_PC_ADD_REL_OFFSET, result, symbol_operand(global, low),
                      symbol_operand(global, high));
    }
    return address;
}

// Could the definition be in another code object? Then its address comes from the GOT.
static bool needs_table_entry(const IrValue *global)
{
    unsigned space = global->address_space;
    bool is_own = global->is_dso_local || text_is(global->linkage, "internal") ||
                  text_is(global->linkage, "private") ||
                  (global->visibility.size != 0 && !text_is(global->linkage, "extern_weak"));
    return !is_own && (global->kind == IR_FUNCTION ||
                       (space != SPACE_LOCAL && space != SPACE_REGION && space != SPACE_PRIVATE));
}

static void build_linked_address(Builder *b, Reg result, const IrValue *global)
{
    bool is_short = type_bits(type_of(b, result)) == 32;
    Reg address;
    if (needs_table_entry(global)) {
        Reg entry = build_relative_address(b, new_reg(b, CONSTANT_POINTER), global, true);
        MemoryOperand memory =
            kernel_argument_memory(is_short ? CONSTANT_POINTER : type_of(b, result), 0, 8);
        memory.base.kind = BASE_GOT;
        address = build_load(b, is_short ? DEST(CONSTANT_POINTER) : DEST(result), entry,
                             memory_copy(b->arena, &memory));
    } else {
        address = build_relative_address(b, is_short ? new_reg(b, CONSTANT_POINTER) : result,
                                         global, false);
    }
    if (is_short)
        build_extract(b, result, address, 0);
}

Outcome lower_global_address(Builder *b, Instr *instr)
{
    Type type = instr_type(instr, 0);
    if (instr->operands[1].kind != OPERAND_GLOBAL || !type_is_pointer(type))
        return OUTCOME_UNABLE;
    const IrValue *global = instr->operands[1].global;
    bool is_absolute = builds_for(b, FEATURE_AMDPAL_OS) || builds_for(b, FEATURE_MESA3D_OS);
    // Only the global offset table has room for a wider address.
    if (type_bits(type) > 64 && (is_absolute || !needs_table_entry(global)))
        return OUTCOME_UNABLE;
    unsigned space = type_address_space(type);
    if (space == SPACE_LOCAL || space == SPACE_REGION)
        return lower_local_address(b, instr, global);
    if (is_absolute)
        build_absolute_address(b, instr_result(instr), global);
    else
        build_linked_address(b, instr_result(instr), global);
    return OUTCOME_REPLACED;
}
