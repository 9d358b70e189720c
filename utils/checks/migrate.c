// Edits the text of each instruction, whose registers appear in the order of its operands.
#include "utils/checks/migrate.h"

#include "targets/amdgpu/subtarget/amdgpu.h"
#include "targets/amdgpu/subtarget/processors.h"
#include "utils/checks/editor.h"
#include "utils/checks/kinds.h"

#include <ctype.h>

typedef struct {
    const Source *source;
    Diagnostics *diagnostics;
    Buffer *out;
    const char *copied; // the source has been copied up to here
    Kinds kinds;
    uint64_t next_number; // for a new register
} Migration;

static bool is_name_char(char c)
{
    return isalnum((unsigned char)c) || c == '_' || c == '-';
}

static void skip(Text *rest, size_t count)
{
    *rest = (Text){rest->data + count, rest->size - count};
}

// The virtual register with which the text begins, or nothing.
static Text register_at(Text text)
{
    static const char *const others[] = {"%bb.",     "%stack.",       "%ir.",       "%const.",
                                         "%subreg.", "%fixed-stack.", "%ir-block.", "%jump-table."};
    if (!text_starts_with(text, "%"))
        return (Text){0};
    for (size_t i = 0; i < COUNT_OF(others); i++)
        if (text_starts_with(text, others[i]))
            return (Text){0};
    size_t size = 1;
    while (size < text.size && is_name_char(text.data[size]))
        size++;
    return (Text){text.data, size > 1 ? size : 0};
}

// The 32 of an `s32` that stands there as a type; else 0.
static uint64_t plain_type_bits(Text text, size_t at)
{
    Text rest = {text.data + at + 1, text.size - at - 1};
    uint64_t bits;
    bool is_type = text.data[at] == 's' && at > 0 && strchr("( ", text.data[at - 1]) &&
                   text_to_unsigned(text_take_digits(&rest), &bits) &&
                   (text_starts_with(rest, ")") || text_starts_with(rest, ">"));
    return is_type ? bits : 0;
}

// The types of `float_bits` bits become floats, and all others integers.
static void put_with_kinds(Buffer *out, Text text, unsigned float_bits)
{
    for (size_t i = 0; i < text.size; i++) {
        uint64_t bits = plain_type_bits(text, i);
        put_char(out, (char)(bits == 0 ? text.data[i] : bits == float_bits ? 'f' : 'i'));
    }
}

// Takes what follows a register's name: a sub-register, a class or bank, and a type.
static Text take_annotation(Text *rest)
{
    const char *start = rest->data;
    while (rest->size > 0 && (is_name_char(*rest->data) || strchr(".:", *rest->data)))
        skip(rest, 1);
    if (text_starts_with(*rest, "("))
        text_split(rest, ')');
    return text_between(start, rest->data);
}

static void put_annotation(Buffer *out, Text annotation, Type type, TypeKind kind)
{
    if (kind == TYPE_ANY)
        put_text(out, annotation);
    else
        put_with_kinds(out, annotation, kind == TYPE_FLOAT ? type_element_bits(type) : 0);
}

static bool refuse(const Migration *m, const Instr *instr, const char *why)
{
    diagnose_at(m->diagnostics, SEVERITY_ERROR, m->source, instr->source_offset,
                "cannot migrate this: %s", why);
    return false;
}

// Writes a line that gives the operand's value the other kind, in a new register.
static bool put_bitcast(Migration *m, const Instr *instr, unsigned index, Text name, Text margin)
{
    const Function *function = instr->function;
    const VirtualReg *info = reg_info(function, instr_reg(instr, index));
    if (type_bits(info->type) == 16)
        return refuse(m, instr, "llc-23 has no bitcast between i16 and f16");
    if (instr_is(instr, OPCODE_PHI) || operand_is_def(&instr->operands[index]) || info->reg_class)
        return refuse(m, instr, "a value is both an integer and a float, and no bitcast fits here");
    put_format(m->out, "%.*s%%%llu:%s(", TEXT_ARG(margin), (unsigned long long)m->next_number++,
               info->bank ? amdgpu_target.bank_names[info->bank] : "_");
    put_type(m->out, type_with_kind(info->type, kind_for_operand(&m->kinds, instr, index)));
    put_format(m->out, ") = G_BITCAST %.*s\n", TEXT_ARG(name));
    return true;
}

static unsigned next_virtual_operand(const Instr *instr, unsigned index)
{
    while (index < instr->operand_count &&
           !(operand_is_reg(&instr->operands[index]) && reg_is_virtual(instr_reg(instr, index))))
        index++;
    return index;
}

static bool migrate_operand(Migration *m, const Instr *instr, unsigned index, Text *rest,
                            Text margin, Buffer *line)
{
    if (index == instr->operand_count)
        return refuse(m, instr, "its registers cannot be told apart");
    Text name = register_at(*rest);
    skip(rest, name.size);
    TypeKind kind = kind_for_operand(&m->kinds, instr, index);
    if (kind == kind_of_reg(&m->kinds, instr_reg(instr, index)))
        put_text(line, name);
    else if (put_bitcast(m, instr, index, name, margin))
        put_format(line, "%%%llu", (unsigned long long)m->next_number - 1);
    else
        return false;
    put_annotation(line, take_annotation(rest), instr_type(instr, index), kind);
    return true;
}

// The memory holds floats where the value does.
static unsigned float_bits_in_memory(const Migration *m, const Instr *instr)
{
    bool has_value = instr->operand_count > 0 && operand_is_reg(&instr->operands[0]);
    return has_value && kind_of_reg(&m->kinds, instr_reg(instr, 0)) == TYPE_FLOAT
               ? type_element_bits(instr_type(instr, 0))
               : 0;
}

static bool migrate_line(Migration *m, const Instr *instr, Text rest, Buffer *line)
{
    Text margin = {rest.data, text_indentation(rest)};
    const char *old_name = opcode_name(instr->opcode, instr_info(instr), 22);
    unsigned index = next_virtual_operand(instr, 0);
    while (rest.size > 0 && *rest.data != ';' && !text_starts_with(rest, "::")) {
        if (register_at(rest).size > 0) {
            if (!migrate_operand(m, instr, index, &rest, margin, line))
                return false;
            index = next_virtual_operand(instr, index + 1);
        } else if (text_consume(&rest, old_name)) {
            put_string(line, opcode_name(instr->opcode, instr_info(instr), 23));
        } else {
            put_char(line, *rest.data);
            skip(&rest, 1);
        }
    }
    if (text_starts_with(rest, "::"))
        put_with_kinds(line, rest, float_bits_in_memory(m, instr));
    else
        put_text(line, rest);
    return index == instr->operand_count || refuse(m, instr, "it goes on in another line");
}

static bool migrate_instr(Migration *m, const Instr *instr)
{
    if (instr->opcode == OP_SUBREG_TO_REG || instr->opcode == OP_INLINEASM)
        return refuse(m, instr, "LLVM 23 gives it other operands");
    Text all = m->source->text;
    const char *start = all.data + instr->source_offset;
    while (start > all.data && start[-1] != '\n')
        start--;
    if (start < m->copied)
        return refuse(m, instr, "it shares its line");
    Text rest = text_between(start, all.data + all.size);
    Text old = text_split(&rest, '\n');
    put_text(m->out, text_between(m->copied, start));
    m->copied = old.data + old.size;
    Buffer line = {0};
    bool is_done = migrate_line(m, instr, old, &line);
    put_text(m->out, buffer_text(&line));
    buffer_release(&line);
    return is_done;
}

// Above any that the body or the header has.
static uint64_t first_free_number(const Document *document, const Function *function)
{
    uint64_t first = function->regs.count;
    for (uint32_t i = 0; i < document->lines.count; i++) {
        Text rest = document->lines.items[i];
        for (text_split(&rest, '%'); rest.size > 0; text_split(&rest, '%')) {
            uint64_t number;
            if (text_to_unsigned(text_take_digits(&rest), &number))
                first = MAX(first, number + 1);
        }
    }
    return first;
}

static bool migrate_function(Migration *m, Arena *arena, const MirFile *file, uint32_t index,
                             const Subtarget *subtarget)
{
    const Document *document = document_read(arena, file, index, m->diagnostics);
    if (document && document->lines.count == 0)
        return true;
    const Function *function =
        document ? function_read(arena, document, file->module, subtarget, m->diagnostics) : NULL;
    if (!function)
        return false;
    const Instr *unknown = infer_kinds(&m->kinds, arena, function);
    if (unknown)
        return refuse(m, unknown, "write iN or fN for its operands, as their kinds are not known");
    m->next_number = first_free_number(document, function);
    FOR_EACH_BLOCK(block, function)
        FOR_EACH_INSTR(instr, block)
            if (!migrate_instr(m, instr))
                return false;
    return true;
}

bool migrate_functions(Arena *arena, const Job *job, Buffer *out, Diagnostics *diagnostics)
{
    const MirFile *file = job->file;
    Text all = file->source->text;
    Migration m = {file->source, diagnostics, out, all.data};
    MirFile ordered = file_in_written_order(arena, file);
    bool is_done = true;
    Arena scratch = {0};
    for (uint32_t i = 0; is_done && i < ordered.functions.count; i++) {
        is_done = migrate_function(&m, &scratch, &ordered, i, &job->subtarget);
        arena_reset(&scratch);
    }
    arena_release(&scratch);
    put_text(out, text_between(m.copied, all.data + all.size));
    return is_done;
}

// The value of an option such as " -mcpu=", up to one of the characters `ends`.
static Text option_value(Text line, const char *option, const char *ends)
{
    for (Text rest = line; rest.size > 0; skip(&rest, 1)) {
        if (!text_consume(&rest, option))
            continue;
        size_t size = 0;
        while (size < rest.size && !strchr(ends, rest.data[size]))
            size++;
        return (Text){rest.data, size};
    }
    return (Text){0};
}

static void migrate_run_line(Text line, Buffer *out)
{
    static const char option[] = " -mcpu=";
    Text architecture = option_value(line, "-mtriple=", " -");
    Text name = option_value(line, option, " \r\n");
    const Processor *processor = name.size > 0 ? amdgpu_processor_named(name) : NULL;
    Text version = processor ? amdgpu_processor_version(processor) : (Text){0};
    if (!text_is(architecture, "amdgcn") || version.size == 0) {
        put_text(out, line);
        return;
    }
    for (Text rest = line; rest.size > 0;) {
        size_t taken = 1;
        if (rest.data == architecture.data) {
            put_format(out, "amdgpu%.*s.%.2s", (int)version.size - 2, version.data,
                       version.data + version.size - 2);
            taken = architecture.size;
        } else if (rest.data == name.data - strlen(option)) {
            taken = strlen(option) + name.size;
        } else {
            put_char(out, *rest.data);
        }
        skip(&rest, taken);
    }
}

// A check of llc's message that it gives up, which no run regenerates, may match types of any kind.
static void migrate_message(Text line, Buffer *out)
{
    bool in_regex = false;
    for (size_t i = 0; i < line.size; i++) {
        Text rest = {line.data + i, line.size - i};
        in_regex = text_starts_with(rest, "{{") || (in_regex && !text_starts_with(rest, "}}"));
        if (!in_regex && plain_type_bits(line, i) > 0)
            put_string(out, "{{[sif]}}");
        else
            put_char(out, line.data[i]);
    }
}

void migrate_run_lines(Text test, Buffer *out)
{
    while (test.size > 0) {
        const char *start = test.data;
        text_split(&test, '\n');
        Text line = text_between(start, test.data);
        if (text_contains(line, "RUN:"))
            migrate_run_line(line, out);
        else if (text_contains(line, "unable to ") || text_contains(line, "cannot select"))
            migrate_message(line, out);
        else
            put_text(out, line);
    }
}
