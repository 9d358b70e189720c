// Runs single instructions against tables of expected values, and names the cases that differ.
//   meaning_cases GPU FILE
// A line has assembly, inputs and outputs, with tabs between, as in
//   v_add_f32_e32 v0, v2, v4 <tab> v2=3f800000 v4=3f800000 <tab> v0=40000000
// Registers that are not named are 0. A vector register has one value, or one for each lane.
#include "mir/core/edit.h"
#include "mir/meaning/term/compute.h"
#include "targets/amdgpu/meaning/instructions/instructions.h"
#include "targets/amdgpu/meaning/instructions/semantics.h"

#include <stdio.h>
#include <stdlib.h>

enum { MAX_OPERANDS = 8 };

typedef struct {
    Text mnemonic;
    Text operands[MAX_OPERANDS];
    unsigned count;
    Text options;
    bool has_halves;
} Assembly;

static Text before(Text text, char end)
{
    return text_split(&text, end);
}

static Assembly parse_assembly(Text text)
{
    Assembly a = {.has_halves = text_contains(text, ".l") || text_contains(text, ".h")};
    a.mnemonic = text_split(&text, ' ');
    for (bool goes_on = true; goes_on && a.count < MAX_OPERANDS; a.count++) {
        Text word = text_split(&text, ' ');
        goes_on = text_ends_with(word, ",");
        a.operands[a.count] = (Text){word.data, word.size - goes_on};
    }
    a.options = text;
    return a;
}

// NO_REG if it names none.
static Reg parse_reg(Text text)
{
    const char *files = "asv";
    if (text.size < 2 || !strchr(files, text.data[0]) ||
        (text.data[1] != '[' && !is_digit(text.data[1])))
        return amdgpu_reg_named(text_is(text, "null") ? TEXT("sgpr_null") : text);
    char *end = NULL;
    unsigned first = (unsigned)strtoul(text.data + 1 + (text.data[1] == '['), &end, 10);
    unsigned last = *end == ':' ? (unsigned)strtoul(end + 1, NULL, 10) : first;
    Reg reg = amdgpu_regs(text.data[0] == 'a'   ? FILE_AGPR
                          : text.data[0] == 's' ? FILE_SGPR
                                                : FILE_VGPR,
                          first, last - first + 1);
    return *end == '.' ? amdgpu_reg_part(reg, end[1] == 'h' ? SUB_REG_HI16 : SUB_REG_LO16) : reg;
}

// What follows "name:", or the name alone. NULL if it is absent.
static const char *find_option(const Assembly *a, const char *name)
{
    for (Text rest = a->options; rest.size > 0;) {
        Text word = text_split(&rest, ' ');
        if (text_is(text_split(&word, ':'), name))
            return word.size ? word.data : "1";
    }
    return NULL;
}

static bool list_bit(const Assembly *a, const char *name, size_t index, bool otherwise)
{
    const char *list = find_option(a, name);
    return list && 2 * index + 1 < strcspn(list, "]") ? list[2 * index + 1] == '1' : otherwise;
}

static int64_t dpp_control(const Assembly *a)
{
    static const NamedValue controls[] = {
        {"row_shl", 0x100},   {"row_shr", 0x110},    {"row_ror", 0x120},
        {"wave_shl", 0x12f},  {"wave_rol", 0x133},   {"wave_shr", 0x137},
        {"wave_ror", 0x13b},  {"row_mirror", 0x13f}, {"row_half_mirror", 0x140},
        {"row_share", 0x150}, {"row_xmask", 0x160}};
    for (size_t i = 0; i < COUNT_OF(controls); i++)
        if (find_option(a, controls[i].name))
            return controls[i].value + strtol(find_option(a, controls[i].name), NULL, 0);
    const char *list = find_option(a, "quad_perm");
    return list ? (list[1] & 3) | (list[3] & 3) << 2 | (list[5] & 3) << 4 | (list[7] & 3) << 6 : 0;
}

static int64_t option_value(const Assembly *a, Role role)
{
    static const NamedValue words[] = {{"BYTE_0", 0}, {"BYTE_1", 1},      {"BYTE_2", 2},
                                       {"BYTE_3", 3}, {"WORD_0", 4},      {"WORD_1", 5},
                                       {"DWORD", 6},  {"UNUSED_SEXT", 1}, {"UNUSED_PRESERVE", 2}};
    const char *value =
        role == ROLE_OP_SEL || role == ROLE_OP_SEL_HI ? NULL : find_option(a, isa_role_names[role]);
    for (size_t i = 0; value && i < COUNT_OF(words); i++)
        if (strncmp(value, words[i].name, strlen(words[i].name)) == 0)
            return words[i].value;
    return role == ROLE_DPP_CTRL ? dpp_control(a) : value ? strtol(value, NULL, 0) : 0;
}

static Operand parse_source(Text text, unsigned type, int64_t *modifiers)
{
    *modifiers |=
        text.size > 1 && !is_digit(text.data[1]) && text_consume(&text, "-") ? SOURCE_NEG : 0;
    *modifiers |= text_consume(&text, "|")       ? SOURCE_ABS
                  : text_consume(&text, "sext(") ? SOURCE_SEXT
                                                 : 0;
    text = before(before(text, '|'), ')');
    if (reg_is_valid(parse_reg(text)))
        return use_operand(parse_reg(text));
    unsigned bits = type == VALUE_F16 || type == VALUE_V2F16            ? 16
                    : isa_value_bits(type) == 64 && type != VALUE_V2F32 ? 64
                                                                        : 32;
    if (type == VALUE_F64 && text_starts_with(text, "0x"))
        return imm_operand((int64_t)(strtoull(text.data, NULL, 0) << 32));
    return imm_operand(text_contains(text, ".")
                           ? (int64_t)bits_of_real(strtod(text.data, NULL), bits)
                           : strtoll(text.data, NULL, 0));
}

static int64_t listed_modifiers(const Assembly *a, Opcode opcode, unsigned source, unsigned sources)
{
    bool is_packed = isa_is(opcode, TRAIT_PACKED);
    bool high = is_packed ? list_bit(a, "op_sel_hi", source, !isa_is(opcode, TRAIT_MIXED))
                          : source == 0 && list_bit(a, "op_sel", sources, false);
    bool selects = list_bit(a, "op_sel", source, false) && (is_packed || source < sources);
    selects |=
        source < 2 && find_option(a, source ? "bound_ctrl" : "fi") && !isa_is(opcode, TRAIT_DPP);
    return (selects ? SOURCE_OP_SEL : 0) | (high ? SOURCE_OP_SEL_HI : 0) |
           (list_bit(a, "neg_lo", source, false) ? SOURCE_NEG : 0) |
           (list_bit(a, "neg_hi", source, false) ? SOURCE_NEG_HI : 0);
}

// False if the assembly has another number of operands.
static bool place_operands(const Assembly *a, Opcode opcode, Operand *operands)
{
    const OperandInfo *infos = isa_info(opcode)->operands;
    unsigned next = 0;
    for (Text rest = text_of(isa_rows[opcode - FIRST_TARGET_OPCODE].syntax); rest.size > 0;
         next++) {
        Text word = text_split(&rest, ' ');
        if (next == a->count || !text_consume(&word, "%"))
            continue;
        unsigned index = (unsigned)(word.data[0] - 'a');
        int64_t none = 0;
        bool has_modifiers =
            index > 0 && strstr(isa_role_names[infos[index - 1].target_role], "_modifiers");
        operands[index] = parse_source(a->operands[next], infos[index].target_type,
                                       has_modifiers ? &operands[index - 1].imm : &none);
    }
    return next == a->count;
}

static Instr *assemble_as(Function *function, const Assembly *a, Opcode opcode)
{
    static const Role modifiers[] = {ROLE_SRC0_MODIFIERS, ROLE_SRC1_MODIFIERS, ROLE_SRC2_MODIFIERS};
    const OpcodeInfo *info = isa_info(opcode);
    unsigned count = opcode_operand_count(info);
    Operand *operands = ARENA_ARRAY(function->arena, Operand, count);
    for (unsigned i = 0; i < count; i++)
        operands[i] = imm_operand(option_value(a, info->operands[i].target_role));
    for (unsigned i = 0; i < COUNT_OF(modifiers); i++)
        if (isa_operand_index(opcode, modifiers[i]) >= 0)
            operands[isa_operand_index(opcode, modifiers[i])].imm =
                listed_modifiers(a, opcode, i, a->count - 1);
    if (!place_operands(a, opcode, operands))
        return NULL;
    Instr *instr = instr_create(function, opcode, count);
    for (unsigned i = 0; i < count; i++) {
        Operand operand = info->operands[i].tied_to && !operand_is_reg(&operands[i])
                              ? operands[info->operands[i].tied_to - 1]
                          : info->operands[i].target_role == ROLE_OLD ? operands[0]
                                                                      : operands[i];
        if (i < opcode_result_count(info) && !operand_is_reg(&operand))
            operand = operands[count - 2];
        operand.reg_flags = i < opcode_result_count(info) ? REG_DEF : 0;
        instr_add(instr, operand);
    }
    instr_add_implicit_operands(instr);
    return instr;
}

static bool has_form(const Assembly *a, Opcode opcode, Text suffix)
{
    bool is_short = isa_is(opcode, TRAIT_SHORT);
    return isa_is(opcode, TRAIT_TRUE16) == a->has_halves &&
           isa_is(opcode, TRAIT_SDWA) == text_is(suffix, "_sdwa") &&
           isa_is(opcode, TRAIT_DPP) == text_ends_with(suffix, "_dpp") &&
           !strstr(isa_info(opcode)->name, "indirect") && !strstr(isa_info(opcode)->name, "_w64") &&
           (suffix.size == 0 || text_is(suffix, "_sdwa") || (text_is(suffix, "_e32") && is_short) ||
            (text_is(suffix, "_dpp") && !isa_is(opcode, TRAIT_VOP3)) ||
            (text_starts_with(suffix, "_e64") && isa_is(opcode, TRAIT_VOP3)));
}

// NULL if the table lacks it.
static Instr *assemble(Function *function, const Assembly *a)
{
    for (unsigned opcode = FIRST_TARGET_OPCODE;
         opcode < FIRST_TARGET_OPCODE + amdgpu_target.opcode_count; opcode++) {
        const Encoding *encoding = isa_encoding(function->subtarget, (Opcode)opcode);
        Text suffix = a->mnemonic;
        Instr *instr = encoding && text_consume(&suffix, encoding->mnemonic) &&
                               has_form(a, (Opcode)opcode, suffix)
                           ? assemble_as(function, a, (Opcode)opcode)
                           : NULL;
        if (instr)
            return instr;
    }
    return NULL;
}

// "v2=1,2,3"
static Term parse_setting(World *world, Text text, Reg *reg)
{
    WideInt values[MAX_WAVE_SIZE];
    *reg = parse_reg(text_split(&text, '='));
    for (unsigned i = 0; i < world->terms.wave_size; i++)
        values[i] =
            text.size ? wide_parse(world->terms.arena, 32, text_split(&text, ','), 16) : values[0];
    return term_lanes(&world->terms, values);
}

static World *world_for(const Instr *instr, Text inputs)
{
    World *world =
        world_create(instr->function->arena, &amdgpu_semantics, instr->function->subtarget, true);
    for (unsigned i = 0; i < instr->operand_count; i++) {
        Reg reg = instr->operands[i].reg;
        if (!operand_is_reg(&instr->operands[i]) || amdgpu_regs_overlap(reg, (Reg){REG_EXEC}))
            continue;
        reg = amdgpu_regs(amdgpu_reg_file(reg), amdgpu_reg_number(reg), amdgpu_reg_dwords(reg));
        world_set_reg(world, &amdgpu_target, reg,
                      term_constant(&world->terms, amdgpu_reg_bits(reg), 0));
    }
    while (inputs.size > 0) {
        Reg reg;
        Term value = parse_setting(world, text_split(&inputs, ' '), &reg);
        world_set_reg(world, &amdgpu_target, reg, value);
    }
    return world;
}

// Any quiet NaN does for another, in either half or in the high word of a double.
static bool agrees(uint64_t actual, uint64_t expected, Text mnemonic)
{
    uint64_t quiet = text_contains(mnemonic, "f64") ? 0x7ff80000 : 0x7fc00000;
    if (actual == expected ||
        (text_contains(mnemonic, "_f") && (actual & expected & quiet) == quiet))
        return true;
    for (unsigned low = 0; low < 32; low += 16)
        if (((actual ^ expected) >> low & 0xffff) &&
            !(text_contains(mnemonic, "f16") && ((actual & expected) >> low & 0x7e00) == 0x7e00))
            return false;
    return true;
}

// NULL if all outputs are as expected. The low word of a NaN may be anything.
static const char *run_case(Function *function, Instr *instr, const Assembly *a, Text inputs,
                            Text outputs)
{
    instr_insert(instr, block_create(function, NULL), NULL);
    Machine machine = {world_for(instr, inputs), function, SIDE_ALONE, .max_steps = 100};
    machine_run(&machine);
    while (outputs.size > 0 && !machine.obstacle) {
        Reg reg;
        Term expected = parse_setting(machine.world, text_split(&outputs, ' '), &reg);
        Term actual = machine_read_reg(&machine, reg, machine.reached).bits;
        if (text_contains(a->mnemonic, "_f64") && amdgpu_reg_number(reg) == 0 &&
            (text_starts_with(outputs, "v1=7ff8") || text_starts_with(outputs, "v1=ffff")))
            continue;
        for (unsigned lane = 0; lane < machine.pool->wave_size; lane++) {
            uint64_t word = term_value(term_plain(actual), lane).word;
            if (!term_is_zero(term_loose_bits(actual)) ||
                !agrees(word, term_value(expected, lane).word, a->mnemonic))
                return text_format(function->arena, "lane %u of register %u is %x%s", lane,
                                   amdgpu_reg_number(reg), (unsigned)word,
                                   term_is_zero(term_loose_bits(actual)) ? ""
                                                                         : ", with undefined bits")
                    .data;
        }
    }
    return machine.obstacle;
}

int main(int argc, char **argv)
{
    Subtarget subtarget;
    Diagnostics diagnostics = {0};
    FILE *file = argc == 3 ? fopen(argv[2], "r") : NULL;
    if (!file || !amdgpu_resolve_subtarget(&subtarget, TEXT("amdgcn"), text_of(argv[1]), TEXT(""),
                                           &diagnostics))
        return 2;
    unsigned total = 0;
    unsigned failed = 0;
    char *line = NULL;
    Arena arena = {0};
    for (size_t room = 0; getline(&line, &room, file) > 0; arena_reset(&arena)) {
        Text rest = text_trim(text_of(line));
        Text assembly = text_split(&rest, '\t');
        if (assembly.size == 0 || assembly.data[0] == '#')
            continue;
        Assembly a = parse_assembly(assembly);
        // In MIR, DPP has no operand for this.
        if (find_option(&a, "fi") && find_option(&a, "row_mask"))
            continue;
        Text inputs = text_split(&rest, '\t');
        Function *function = function_create(&arena, &subtarget);
        function->target_info =
            arena_copy(&arena, &(FunctionInfo){.mode = {true, true, true, true, true, true}},
                       sizeof(FunctionInfo));
        Instr *instr = assemble(function, &a);
        const char *fault = instr ? run_case(function, instr, &a, inputs, rest)
                                  : "the table has no such instruction";
        if (fault)
            printf("%.*s\t%.100s\t%.60s\t%s\n", TEXT_ARG(assembly), text_copy(&arena, inputs).data,
                   text_copy(&arena, rest).data, fault);
        total++;
        failed += fault != NULL;
    }
    printf("%u of %u cases agree\n", total - failed, total);
    arena_release(&arena);
    free(line);
    return fclose(file) != 0 || failed > 0 || total == 0;
}
