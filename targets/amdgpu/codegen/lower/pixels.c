// The lanes of a pixel shader. Derivatives need all four lanes of a quad, so helper lanes run too
// (whole-quad mode) up to the last instruction that needs them, except for what has an effect.
#include "targets/amdgpu/codegen/pipeline/steps.h"
#include "targets/amdgpu/subtarget/address_space.h"

typedef struct {
    Function *function;
    Reg exec;
    Reg live;         // the lanes that are pixels, and have been neither killed nor demoted
    Instr *last_need; // of helper lanes; NULL if there is none
    bool has_helpers;
    Block *exit; // for a wave without live lanes
} Pixels;

static bool reads_live_lanes(const Instr *instr)
{
    return instr->opcode == OP_SI_PS_LIVE || instr->opcode == OP_SI_LIVE_MASK;
}

// Sampling derives the level of detail, unless it is given one or the derivatives.
static bool needs_helpers(const Instr *instr)
{
    static const char *const given[] = {"_L_", "_LZ_", "_D_", "_CD_"};
    if (instr->opcode == OP_WQM)
        return true;
    if (!text_is(instr->function->ir->calling_convention, "amdgpu_ps"))
        return false;
    if (!isa_is(instr->opcode, TRAIT_IMAGE) || !isa_operand(instr, ROLE_SSAMP))
        return isa_is(instr->opcode, TRAIT_INTERP) &&
               function_has(instr->function, FEATURE_GFX11_INSTS);
    for (size_t i = 0; i < COUNT_OF(given); i++)
        if (isa_name_has(instr->opcode, given[i]))
            return false;
    return true;
}

// Private memory is a lane's own, and helpers may read it back.
static bool has_effect(const Instr *instr)
{
    bool is_private = instr->memory_count == 1 && instr->memory[0]->address_space == SPACE_PRIVATE;
    return instr_is(instr, OPCODE_STORES) && !is_private && !needs_helpers(instr) &&
           isa_is(instr->opcode, TRAIT_VECTOR_MEMORY | TRAIT_EXPORT);
}

static void build_masking(Selector *s, Opcode opcode, Reg mask, Argument other)
{
    build_loose(s, opcode, def(mask), use(mask), other);
}

// Before GFX10 a pixel shader must export something, and later one that exports must say when it is
// done.
static Block *build_exit(const Pixels *pixels)
{
    enum { COLOR_TARGET = 0, NULL_TARGET = 9 };
    Function *function = pixels->function;
    bool exports = !function_has(function, FEATURE_GFX10_INSTS);
    FOR_EACH_OLD_INSTR(instr, function)
        exports |= isa_is(instr->opcode, TRAIT_EXPORT) || instr->opcode == OP_SI_RETURN_TO_EPILOG;
    Block *exit = block_create(function, NULL);
    Selector s = selector_in(exit, NULL);
    if (exports && isa_encoding(function->subtarget, OP_EXP_DONE) &&
        text_is(function->ir->calling_convention, "amdgpu_ps")) {
        Argument off = operand_argument(flagged_reg_operand(amdgpu_vgprs(0, 1), REG_UNDEF));
        build_loose(&s, MASK_OP(function, S_MOV), def(pixels->exec), imm(0));
        build_loose(&s, OP_EXP_DONE,
                    imm(function_has(function, FEATURE_GFX11_INSTS) ? COLOR_TARGET : NULL_TARGET),
                    off, off, off, off, imm(1), imm(0), imm(0));
    }
    build_loose(&s, OP_S_ENDPGM, imm(0));
    return exit;
}

// A demoted lane stays as a helper while its quad has a live one. Ends the kill's block.
static void lower_kill(Pixels *pixels, Instr *kill)
{
    Function *function = pixels->function;
    Selector s = selector_at(kill);
    Reg dying = new_mask_reg(&s);
    build_loose(&s, instr_imm(kill, 1) ? MASK_OP(function, S_AND) : MASK_OP(function, S_ANDN2),
                def(dying), use(pixels->exec), operand_argument(kill->operands[0]));
    build_masking(&s, MASK_OP(function, S_ANDN2), pixels->live, use(dying));
    if (!pixels->exit)
        pixels->exit = build_exit(pixels);
    Block *block = kill->block;
    Block *rest = block_split_after(
        build_loose(&s, OP_S_CBRANCH_SCC0, operand_argument(block_operand(pixels->exit))));
    block_add_successor(block, rest, PROBABILITY_UNKNOWN);
    block_add_successor(block, pixels->exit, PROBABILITY_UNKNOWN);

    s = selector_at(kill);
    if (kill->opcode == OP_SI_DEMOTE_I1 && pixels->has_helpers) {
        Reg quads = new_mask_reg(&s);
        build_loose(&s, MASK_OP(function, S_WQM), def(quads), use(pixels->live));
        build_masking(&s, MASK_OP(function, S_AND), pixels->exec, use(quads));
    } else {
        build_masking(&s, MASK_OP(function, S_ANDN2), pixels->exec, use(dying));
    }
    instr_erase(kill);
}

static void run_without_helpers(const Pixels *pixels, Instr *instr)
{
    Selector s = selector_at(instr);
    Reg all = new_mask_reg(&s);
    build_loose(&s, MASK_OP(s.function, S_AND_SAVEEXEC), def(all), use(pixels->live));
    builder_move_after(&s.builder, instr);
    build_loose(&s, OP_COPY, def(pixels->exec), use(all));
}

static bool restores_lanes(const Pixels *pixels, const Instr *instr)
{
    for (; instr; instr = instr->next)
        if (!is_kill(instr) && instr_writes(instr, pixels->exec))
            return true;
    return false;
}

// Where whole-quad mode can end, since no saved mask would bring helper lanes back: in the first
// block, or else in the last.
static Instr *find_wqm_exit(const Pixels *pixels)
{
    Block *block = pixels->last_need->block;
    if (block != pixels->function->first_block || block->predecessors.count)
        block = pixels->function->last_block;
    Instr *at = block == pixels->last_need->block ? pixels->last_need->next : block->first;
    bool is_last = block->successors.count == 0;
    while (at && (is_scc_live_at(at) || (is_last && restores_lanes(pixels, at))))
        at = at->next;
    return is_last || block == pixels->function->first_block ? at : NULL;
}

static void lower_instrs(Pixels *pixels, InstrList instrs)
{
    Instr *wqm_exit = pixels->last_need ? find_wqm_exit(pixels) : NULL;
    for (uint32_t i = 0; i < instrs.count; i++) {
        Instr *instr = instrs.items[i];
        Selector s = selector_at(instr);
        if (instr == wqm_exit) {
            build_masking(&s, MASK_OP(s.function, S_AND), pixels->exec, use(pixels->live));
            pixels->has_helpers = false;
        }
        bool is_copy = instr->opcode == OP_WQM || instr->opcode == OP_SOFT_WQM;
        if (is_copy || reads_live_lanes(instr)) {
            build_loose(&s, OP_COPY, operand_argument(instr->operands[0]),
                        is_copy ? operand_argument(instr->operands[1]) : use(pixels->live));
            instr_erase(instr);
        } else if (is_kill(instr)) {
            lower_kill(pixels, instr);
        } else if (pixels->has_helpers && has_effect(instr)) {
            run_without_helpers(pixels, instr);
        }
    }
}

static bool is_supported(const Function *function, const Instr *instr)
{
    if ((is_kill(instr) || instr->opcode == OP_WQM) && !amdgpu_is_shader(function->ir))
        return refuse(function, instr, "kills and whole-quad mode outside shaders");
    return !is_parameter_load(instr) || instr->block == function->first_block ||
           refuse(function, instr, "loads of parameters after the first block");
}

bool lower_pixel_masks(Function *function)
{
    Pixels pixels = {function, amdgpu_exec(function->subtarget)};
    InstrList instrs = {0};
    bool needs_mask = false;
    FOR_EACH_OLD_INSTR(instr, function) {
        if (!is_supported(function, instr))
            return false;
        VEC_PUSH(function->arena, &instrs, instr);
        pixels.last_need = needs_helpers(instr) ? instr : pixels.last_need;
        needs_mask |= pixels.last_need || is_kill(instr) || reads_live_lanes(instr);
    }
    Selector s = selector_in(function->first_block, function->first_block->first);
    if (needs_mask) {
        pixels.live = new_mask_reg(&s);
        build_loose(&s, OP_COPY, def(pixels.live), use(pixels.exec));
    }
    pixels.has_helpers = pixels.last_need != NULL;
    if (pixels.has_helpers)
        build_loose(&s, MASK_OP(function, S_WQM), def(pixels.exec), use(pixels.exec));
    lower_instrs(&pixels, instrs);
    return true;
}
