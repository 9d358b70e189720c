// Reads registers, their constraints and their types.
#include "mir/core/limits.h"
#include "mir/text/parse/parser.h"

// In the order of their bits, from REG_DEF on, and then implicit-def, which sets two.
static const char *const reg_flag_names[] = {
    "def",           "implicit",  "dead",      "killed",       "undef", "internal",
    "early-clobber", "debug-use", "renamable", "implicit-def", NULL};

Reg parse_physical_reg(Parser *parser, Scanner *in)
{
    const char *start = in->at;
    if (!scan_accept_prefix(in, "$"))
        scan_expected(in, "a named register");
    Text name = scan_take(in, CHAR_REG_NAME);
    Reg reg = parser->target->reg_named(name);
    if (!reg_is_valid(reg) && !text_is(name, "noreg"))
        scan_fail(in, start, "unknown register name '%.*s'", TEXT_ARG(name));
    return reg;
}

static uint32_t *entry_in(Arena *arena, Map *map, Text key)
{
    uint32_t *entry = map_get(map, key);
    if (!entry) {
        entry = ARENA_NEW(arena, uint32_t);
        map_put(arena, map, text_copy(arena, key), entry);
    }
    return entry;
}

// Registers are numbered afresh in the order of their first mention.
Reg parse_virtual_reg_name(Parser *parser, Scanner *in)
{
    bool is_numbered = char_is(scan_char(in, 0), CHAR_DIGIT);
    Text spelling = scan_span(in, in->at, is_numbered ? CHAR_DIGIT : CHAR_REG_NAME);
    uint32_t *entry = NULL;
    if (is_numbered) {
        uint64_t number = scan_unsigned(in, MAX_REGISTER_NUMBER);
        Text key = {(const char *)&number, sizeof number};
        entry = number < parser->small_number_limit
                    ? &parser->small_numbers[number]
                    : entry_in(in->arena, &parser->large_numbers, key);
    } else if (spelling.size > 0) {
        entry = entry_in(in->arena, &parser->reg_names, scan_take(in, CHAR_REG_NAME));
    } else {
        scan_expected(in, "a register's number or name");
    }
    if (*entry == 0) {
        Reg reg = reg_create(parser->function, NO_TYPE);
        if (!is_numbered)
            reg_info(parser->function, reg)->name = text_copy(in->arena, spelling).data;
        VEC_PUSH(in->arena, &parser->mentions, (RegMention){spelling});
        *entry = reg_index(reg) + 1;
    }
    return virtual_reg(*entry - 1);
}

Reg parse_reg(Parser *parser, Scanner *in)
{
    if (scan_accept_prefix(in, "%"))
        return parse_virtual_reg_name(parser, in);
    if (scan_accept(in, '_'))
        return NO_REG;
    if (scan_char(in, 0) != '$')
        scan_expected(in, "a register");
    return parse_physical_reg(parser, in);
}

static void find_constraint(const Parser *parser, const Scanner *in, Text name, VirtualReg *found)
{
    found->reg_class = parser->target->reg_class_named(name);
    if (found->reg_class && !parser->target->reg_classes[found->reg_class].is_allocatable)
        scan_fail(in, name.data, "cannot use non-allocatable class '%.*s' for a virtual register",
                  TEXT_ARG(name));
    found->bank = found->reg_class ? 0 : target_bank_named(parser->target, name);
    if (!found->reg_class && !found->bank)
        scan_fail(in, name.data, "use of undefined register class or register bank '%.*s'",
                  TEXT_ARG(name));
}

void parse_reg_constraint(Parser *parser, Scanner *in, Reg reg)
{
    Text name = scan_word(in);
    VirtualReg found = {0};
    if (name.size == 0)
        scan_expected(in, "'_', a register class or a register bank");
    if (!text_is(name, "_"))
        find_constraint(parser, in, name, &found);

    VirtualReg *info = reg_info(parser->function, reg);
    RegMention *mention = &parser->mentions.items[reg_index(reg)];
    if (mention->is_declared && (info->reg_class != found.reg_class || info->bank != found.bank))
        scan_fail(in, name.data,
                  "conflicting register classes or banks for '%%%.*s', previously: %s",
                  TEXT_ARG(mention->spelling), reg_constraint_name(parser->function, reg));
    mention->is_declared = true;
    info->reg_class = found.reg_class;
    info->bank = found.bank;
}

void check_regs_are_declared(const Parser *parser)
{
    for (uint32_t i = 0; i < parser->mentions.count; i++) {
        const RegMention *mention = &parser->mentions.items[i];
        if (!mention->is_declared)
            scan_fail(&parser->in, mention->spelling.data - 1,
                      "cannot determine class/bank of virtual register '%%%.*s' in function '%.*s'",
                      TEXT_ARG(mention->spelling), TEXT_ARG(parser->function->name));
    }
}

static bool has_size(TypeKind kind, unsigned bits)
{
    if (kind == TYPE_FLOAT)
        return bits == 16 || bits == 32 || bits == 64 || bits == 80 || bits == 128;
    return kind == TYPE_BFLOAT ? bits == 16 : bits > 0 || kind == TYPE_ANY; // s0 is a token
}

static Type parse_element_type(const Parser *parser, Scanner *in)
{
    const char *start = in->at;
    bool is_pointer = scan_accept_prefix(in, "p");
    TypeKind kind = TYPE_ANY;
    while (!is_pointer && type_kind_prefixes[kind] &&
           !scan_accept_prefix(in, type_kind_prefixes[kind]))
        kind++;
    if (in->at == start || !char_is(scan_char(in, 0), CHAR_DIGIT)) {
        in->at = start;
        scan_expected(in, "a type: sN, pA, <M x sN> or <M x pA>");
    }
    if (is_pointer)
        return target_pointer_type(parser->target, (unsigned)scan_unsigned(in, MAX_ADDRESS_SPACE));
    unsigned bits = (unsigned)scan_unsigned(in, MAX_SCALAR_BITS);
    if (kind != TYPE_ANY && !reads_23(parser))
        scan_fail(in, start, "'%s%u' is how LLVM after 22 spells this type; in LLVM 22 it is 's%u'",
                  type_kind_prefixes[kind], bits, bits);
    if (!has_size(kind, bits))
        scan_fail(in, start, "invalid size for scalar type");
    return type_in_release(parser->function, type_with_kind(scalar_type(bits), kind));
}

Type parse_type(Parser *parser, Scanner *in)
{
    const char *start = in->at;
    if (!scan_accept(in, '<'))
        return parse_element_type(parser, in);
    bool is_scalable = scan_accept_word(in, "vscale");
    if (is_scalable)
        scan_expect_word(in, "x");
    unsigned elements = (unsigned)scan_unsigned(in, MAX_VECTOR_ELEMENTS);
    scan_expect_word(in, "x");
    Type element = parse_element_type(parser, in);
    scan_expect(in, '>');
    if (type_bits(element) == 0)
        scan_fail(in, start, "invalid size for a vector's element");
    if (elements < (is_scalable ? 1U : 2U))
        scan_fail(in, start, "invalid number of vector elements");
    if ((uint64_t)elements * type_bits(element) > MAX_TYPE_BITS)
        scan_fail(in, start, "this type is too large: the limit is %d bits", MAX_TYPE_BITS);
    return is_scalable ? scalable_vector_type(elements, element) : vector_type(elements, element);
}

bool reg_operand_is_next(const Scanner *in)
{
    static const char *const others[] = {"bb",         "stack",  "fixed-stack", "const",
                                         "jump-table", "subreg", "ir",          "ir-block"};
    char first = scan_char(in, 0);
    if (first == '$' || (first == '%' && char_is(scan_char(in, 1), CHAR_DIGIT)))
        return true;
    if (first == '%') {
        Text name = scan_span(in, in->at + 1, CHAR_REG_NAME);
        for (size_t i = 0; scan_char(in, 1 + name.size) == '.' && i < COUNT_OF(others); i++)
            if (text_is(name, others[i]))
                return false;
        return true;
    }
    Scanner ahead = *in;
    return first >= '_' &&
           (scan_accept_word(&ahead, "_") || scan_choice(&ahead, reg_flag_names) >= 0);
}

static unsigned parse_reg_flags(Scanner *in, unsigned flags)
{
    while (scan_char(in, 0) >= 'a') {
        const char *start = in->at;
        int index = scan_choice(in, reg_flag_names);
        if (index < 0)
            break;
        unsigned flag = reg_flag_names[index + 1] ? 1U << index : REG_IMPLICIT | REG_DEF;
        if ((flags | flag) == flags)
            scan_fail(in, start, "duplicate '%s' register flag", reg_flag_names[index]);
        flags |= flag;
    }
    return flags;
}

SubRegId parse_sub_reg(const Parser *parser, Scanner *in)
{
    Text name = scan_word(in);
    SubRegId sub_reg = parser->target->sub_reg_named(name);
    if (!sub_reg)
        scan_fail(in, name.data, "use of unknown subregister index '%.*s'", TEXT_ARG(name));
    return sub_reg;
}

// After the '('.
static void parse_tie_or_type(Parser *parser, Scanner *in, Operand *operand)
{
    const char *start = in->at;
    if (operand_is_use(operand) && scan_accept_word(in, "tied-def")) {
        operand->tied_to = (uint16_t)(scan_unsigned(in, UINT16_MAX - 1) + 1);
    } else if (!reg_is_virtual(operand->reg)) {
        scan_fail(in, start, "unexpected type on physical register");
    } else {
        Type type = parse_type(parser, in);
        VirtualReg *info = reg_info(parser->function, operand->reg);
        if (type_is_valid(info->type) && !type_equal(info->type, type))
            scan_fail(in, start, "inconsistent type for generic virtual register");
        info->type = type;
    }
    scan_expect(in, ')');
}

Operand parse_reg_operand(Parser *parser, Scanner *in, unsigned reg_flags)
{
    const char *start = in->at;
    reg_flags = parse_reg_flags(in, reg_flags);
    Operand operand = flagged_reg_operand(parse_reg(parser, in), reg_flags);
    bool is_virtual = reg_is_virtual(operand.reg);
    if (is_virtual && scan_accept(in, '.'))
        operand.sub_reg = parse_sub_reg(parser, in);
    if (is_virtual && scan_char(in, 1) != ':' && scan_accept(in, ':'))
        parse_reg_constraint(parser, in, operand.reg);

    if (scan_accept(in, '('))
        parse_tie_or_type(parser, in, &operand);
    else if (is_virtual && (reg_flags & REG_DEF) &&
             parser->mentions.items[reg_index(operand.reg)].is_declared &&
             !reg_info(parser->function, operand.reg)->reg_class)
        scan_fail(in, start, "generic virtual registers must have a type");

    if (reg_flags & (reg_flags & REG_DEF ? REG_KILLED : REG_DEAD))
        scan_fail(in, start, "cannot have a %s operand",
                  reg_flags & REG_DEF ? "killed def" : "dead use");
    return operand;
}
