// The keys and keywords of MIR.
#include "mir/text/header.h"

#define HEADER(name, member, ...) FIELD(name, FunctionHeader, member, __VA_ARGS__)
#define PROPERTY(name, member) \
    FIELD(name, Function, properties.member, FIELD_BOOL, .flags = FIELD_IN_FUNCTION)
#define COMPUTED(name, member) \
    FIELD(name, Function, properties.member, FIELD_BOOL, .flags = FIELD_IN_FUNCTION | FIELD_ALWAYS)
#define FRAME_FLAG(name, member) \
    FIELD(name, Function, frame.member, FIELD_BOOL, .flags = FIELD_IN_FUNCTION)
#define SUBSTITUTION(name, member) \
    FIELD(name, DebugSubstitution, member, FIELD_UNSIGNED, .flags = FIELD_REQUIRED)

const Field function_fields[] = {
    HEADER("alignment", alignment, FIELD_ALIGN, .flags = FIELD_ALWAYS, .fallback = 1),
    HEADER("exposesReturnsTwice", exposes_returns_twice, FIELD_BOOL),
    PROPERTY("legalized", legalized),
    PROPERTY("regBankSelected", reg_bank_selected),
    PROPERTY("selected", selected),
    PROPERTY("failedISel", failed_isel),
    PROPERTY("tracksRegLiveness", tracks_liveness),
    HEADER("hasWinCFI", has_win_cfi, FIELD_BOOL),
    {{0}},
};

// These follow from the body, unless the header gives them.
const Field computed_fields[] = {
    COMPUTED("noPhis", no_phis),
    COMPUTED("isSSA", is_ssa),
    COMPUTED("noVRegs", no_virtual_regs),
    HEADER("hasFakeUses", has_fake_uses, FIELD_BOOL, .flags = FIELD_ALWAYS),
    {{0}},
};

const Field later_function_fields[] = {
    HEADER("callsEHReturn", calls_eh_return, FIELD_BOOL),
    HEADER("callsUnwindInit", calls_unwind_init, FIELD_BOOL),
    HEADER("hasEHContTarget", has_eh_continuation, FIELD_BOOL),
    HEADER("hasEHScopes", has_eh_scopes, FIELD_BOOL),
    HEADER("hasEHFunclets", has_eh_funclets, FIELD_BOOL),
    HEADER("isOutlined", is_outlined, FIELD_BOOL),
    HEADER("debugInstrRef", uses_debug_instr_refs, FIELD_BOOL),
    HEADER("failsVerification", fails_verification, FIELD_BOOL),
    HEADER("tracksDebugUserValues", tracks_debug_values, FIELD_BOOL),
    {{0}},
};

static const char *const frame_pointer_policies[] = {
    "none", "non-leaf", "all", "reserved", "non-leaf-no-reserve", NULL};

const Field frame_fields[] = {
    HEADER("isFrameAddressTaken", is_frame_address_taken, FIELD_BOOL),
    FRAME_FLAG("isReturnAddressTaken", is_return_address_taken),
    HEADER("hasStackMap", has_stack_map, FIELD_BOOL),
    HEADER("hasPatchPoint", has_patch_point, FIELD_BOOL),
    HEADER("stackSize", stack_size, FIELD_UNSIGNED),
    HEADER("offsetAdjustment", offset_adjustment, FIELD_SIGNED),
    FIELD("maxAlignment", Function, frame.max_align, FIELD_ALIGN,
          .flags = FIELD_IN_FUNCTION | FIELD_ALWAYS, .fallback = 1),
    FRAME_FLAG("adjustsStack", adjusts_stack),
    FRAME_FLAG("hasCalls", has_calls),
    HEADER("framePointerPolicy", frame_pointer_policy, FIELD_CHOICE,
           .flags = FIELD_SINCE_23 | FIELD_ALWAYS, .names = frame_pointer_policies),
    HEADER("stackProtector", stack_protector, FIELD_FRAME),
    HEADER("functionContext", function_context, FIELD_FRAME),
    HEADER("maxCallFrameSize", max_call_frame_size, FIELD_UNSIGNED, .fallback = UINT32_MAX),
    HEADER("cvBytesOfCalleeSavedRegisters", callee_saved_bytes, FIELD_UNSIGNED),
    HEADER("hasOpaqueSPAdjustment", has_opaque_sp_adjustment, FIELD_BOOL),
    HEADER("hasVAStart", has_va_start, FIELD_BOOL),
    HEADER("hasMustTailInVarArgFunc", has_must_tail_in_vararg, FIELD_BOOL),
    HEADER("hasTailCall", has_tail_call, FIELD_BOOL),
    HEADER("isCalleeSavedInfoValid", is_callee_saved_info_valid, FIELD_BOOL),
    HEADER("localFrameSize", local_frame_size, FIELD_UNSIGNED),
    {{0}},
};

const Field substitution_fields[] = {
    SUBSTITUTION("srcinst", source_instr), SUBSTITUTION("srcop", source_operand),
    SUBSTITUTION("dstinst", instr),        SUBSTITUTION("dstop", operand),
    SUBSTITUTION("subreg", sub_reg),       {{0}},
};

const Field debug_variable_fields[] = {
    FIELD("debug-info-variable", DebugVariable, variable, FIELD_METADATA),
    FIELD("debug-info-expression", DebugVariable, expression, FIELD_METADATA),
    FIELD("debug-info-location", DebugVariable, location, FIELD_METADATA),
    {{0}},
};

#define OBJECT(name, member, ...) FIELD(name, StackObject, member, __VA_ARGS__)
#define OBJECT_OFFSET OBJECT("offset", offset, FIELD_SIGNED)
#define OBJECT_ALIGN OBJECT("alignment", align, FIELD_ALIGN, .flags = FIELD_ALWAYS, .fallback = 1)

const Field *stack_object_fields(const StackObject *object, bool is_fixed)
{
    static const Field fixed[] = {
        OBJECT_OFFSET, OBJECT("size", size, FIELD_UNSIGNED), OBJECT_ALIGN, {{0}}};
    static const Field sized[] = {OBJECT_OFFSET,
                                  OBJECT("size", size, FIELD_UNSIGNED, .flags = FIELD_REQUIRED),
                                  OBJECT_ALIGN,
                                  {{0}}};
    static const Field variable[] = {OBJECT_OFFSET, OBJECT_ALIGN, {{0}}};
    if (is_fixed)
        return fixed;
    return object->is_variable_sized ? variable : sized;
}

const Field fixed_object_fields[] = {
    FIELD("isImmutable", StackObjectHeader, is_immutable, FIELD_BOOL),
    FIELD("isAliased", StackObjectHeader, is_aliased, FIELD_BOOL),
    {{0}},
};

const Field callee_saved_fields[] = {
    FIELD("callee-saved-register", StackObjectHeader, callee_saved_reg, FIELD_REG),
    FIELD("callee-saved-restored", StackObjectHeader, is_restored, FIELD_BOOL, .fallback = true),
    {{0}},
};

const Field entry_value_fields[] = {
    FIELD("entry-value-register", EntryValue, reg, FIELD_REG, .flags = FIELD_REQUIRED),
    {{0}},
};

const Field constant_fields[] = {
    FIELD("alignment", PoolConstant, align, FIELD_ALIGN, .flags = FIELD_ALWAYS),
    FIELD("isTargetSpecific", PoolConstant, is_target_specific, FIELD_BOOL),
    {{0}},
};

const Field memory_metadata_fields[] = {
    FIELD("!tbaa", MemoryOperand, alias.tbaa, FIELD_METADATA),
    FIELD("!alias.scope", MemoryOperand, alias.scope, FIELD_METADATA),
    FIELD("!noalias", MemoryOperand, alias.noalias, FIELD_METADATA),
    FIELD("!noalias.addrspace", MemoryOperand, alias.noalias_address_space, FIELD_METADATA),
    FIELD("!range", MemoryOperand, range, FIELD_METADATA),
    {{0}},
};

const char *const stack_type_names[] = {"default", "spill-slot", "variable-sized", NULL};

const char *const stack_id_names[] = {
    "default", "sgpr-spill", "scalable-vector", "scalable-predicate-vector", "wasm-local",
    "noalloc", NULL};

const char *const jump_table_kind_names[] = {"custom32",
                                             "block-address",
                                             "gp-rel64-block-address",
                                             "gp-rel32-block-address",
                                             "label-difference32",
                                             "label-difference64",
                                             "inline",
                                             NULL};

const char *const block_flag_names[] = {"machine-block-address-taken",
                                        "landing-pad",
                                        "inlineasm-br-indirect-target",
                                        "ehfunclet-entry",
                                        "ehscope-entry",
                                        NULL};

const char *const instr_flag_names[] = {"frame-setup",   "frame-destroy",
                                        "nnan",          "ninf",
                                        "nsz",           "arcp",
                                        "contract",      "afn",
                                        "reassoc",       "nuw",
                                        "nsw",           "exact",
                                        "nofpexcept",    "nomerge",
                                        "unpredictable", "noconvergent",
                                        "nneg",          "disjoint",
                                        "nusw",          "samesign",
                                        "inbounds",      NULL};

const char *const instr_extra_names[] = {
    "pre-instr-symbol", "post-instr-symbol",   "heap-alloc-marker",  "pcsections", "mmra",
    "cfi-type",         "deactivation-symbol", "debug-instr-number", NULL};

const char *const float_predicate_names[] = {"false", "oeq", "ogt", "oge",  "olt", "ole",
                                             "one",   "ord", "uno", "ueq",  "ugt", "uge",
                                             "ult",   "ule", "une", "true", NULL};

// From ICMP_EQ on.
const char *const int_predicate_names[] = {"eq",  "ne",  "ugt", "uge", "ult", "ule",
                                           "sgt", "sge", "slt", "sle", NULL};

// From MEMORY_VOLATILE on.
const char *const memory_flag_names[] = {"volatile", "non-temporal", "dereferenceable", "invariant",
                                         NULL};

const char *const ordering_names[] = {"",        "unordered", "monotonic", "",  "acquire",
                                      "release", "acq_rel",   "seq_cst",   NULL};

const char *const float_type_names[] = {"half",     "bfloat", "float",     "double",
                                        "x86_fp80", "fp128",  "ppc_fp128", NULL};

const char float_hex_letters[] = "HR  KLM";

// From BASE_STACK on.
const char *const memory_base_names[] = {"stack", "got", "jump-table", "constant-pool", NULL};

const char *memory_preposition(uint32_t flags)
{
    if (!(flags & MEMORY_STORE))
        return "from";
    return flags & MEMORY_LOAD ? "on" : "into";
}

const char *reg_constraint_name(const Function *function, Reg reg)
{
    const VirtualReg *info = reg_info(function, reg);
    if (info->reg_class)
        return function->target->reg_classes[info->reg_class].name;
    return info->bank ? function->target->bank_names[info->bank] : "_";
}

unsigned opcode_tie(const Instr *instr, unsigned index)
{
    const OpcodeInfo *info = instr_info(instr);
    if (instr->opcode == OP_INSERT_SUBREG || instr->opcode == OP_ARITH_FENCE)
        return index == 1;
    return info->operands && index < opcode_operand_count(info) ? info->operands[index].tied_to : 0;
}

bool is_sub_reg_index(Opcode opcode, unsigned index)
{
    switch (opcode) {
    case OP_EXTRACT_SUBREG:
        return index == 2;
    case OP_INSERT_SUBREG:
    case OP_SUBREG_TO_REG:
        return index == 3;
    default:
        return opcode == OP_REG_SEQUENCE && index > 1 && index % 2 == 0;
    }
}
