// Prints what llc shows of a function outside MIR: the dumps of -print-after, and known bits.
#include "mir/analysis/known_bits.h"
#include "mir/text/print/printer.h"

#include <inttypes.h>

static void put_properties(Buffer *out, const FunctionProperties *has)
{
    const NamedValue properties[] = {
        {"IsSSA", has->is_ssa},
        {"NoPHIs", has->no_phis},
        {"TracksLiveness", has->tracks_liveness},
        {"NoVRegs", has->no_virtual_regs},
        {"FailedISel", has->failed_isel},
        {"Legalized", has->legalized},
        {"RegBankSelected", has->reg_bank_selected},
        {"Selected", has->selected},
    };
    size_t start = out->size;
    for (size_t i = 0; i < COUNT_OF(properties); i++)
        if (properties[i].value)
            put_format(out, "%s%s", out->size > start ? ", " : "", properties[i].name);
    put_char(out, '\n');
}

static void put_frame_objects(Buffer *out, const Frame *frame)
{
    if (frame->objects.count + frame->fixed_objects.count == 0)
        return;
    put_string(out, "Frame Objects:\n");
    for (int index = -(int)frame->fixed_objects.count; index < (int)frame->objects.count; index++) {
        const StackObject *object = frame_object(frame, index);
        put_format(out, "  fi#%d: ", index);
        if (object->is_variable_sized)
            put_string(out, "variable sized");
        else
            put_format(out, "size=%" PRIu64, object->size);
        put_format(out, ", align=%" PRIu64 "%s, at location [SP", object->align,
                   index < 0 ? ", fixed" : "");
        if (object->offset != 0)
            put_format(out, "%+" PRId64, object->offset);
        put_string(out, "]\n");
    }
    put_string(out, "save/restore points:\nsave points are empty\nrestore points are empty\n");
}

static void print_function_live_ins(const Printer *printer)
{
    const Function *function = printer->function;
    for (uint32_t i = 0; i < function->live_ins.count; i++) {
        FunctionLiveIn live_in = function->live_ins.items[i];
        put_string(printer->out, i > 0 ? ", " : "Function Live Ins: ");
        print_reg(printer, live_in.physical);
        if (reg_is_valid(live_in.virtual)) {
            put_string(printer->out, " in ");
            print_reg(printer, live_in.virtual);
        }
    }
    put_repeated(printer->out, '\n', function->live_ins.count > 0);
}

static void put_edges(Buffer *out, const Block *block)
{
    for (uint32_t i = 0; i < block->predecessors.count; i++)
        put_format(out, "%s%%bb.%u",
                   i > 0 ? ", " : "; predecessors: ", block->predecessors.items[i]->number);
    put_repeated(out, '\n', block->predecessors.count > 0);

    const Successor *successors = normalized_successors(block);
    for (uint32_t i = 0; i < block->successors.count; i++)
        put_format(out, "%s%%bb.%u(0x%08x)",
                   i > 0 ? ", " : "  successors: ", successors[i].block->number,
                   successors[i].probability);
    for (uint32_t i = 0; i < block->successors.count; i++)
        put_format(out, "%s%%bb.%u(%.2f%%)", i > 0 ? ", " : "; ", successors[i].block->number,
                   100.0 * successors[i].probability / PROBABILITY_ONE);
    put_repeated(out, '\n', block->successors.count > 0);
}

static void print_block_dump(const Printer *printer, const Block *block)
{
    Buffer *out = printer->out;
    put_char(out, '\n');
    put_block_heading(out, block);
    size_t start = out->size;
    put_edges(out, block);
    if (printer->function->properties.tracks_liveness)
        print_block_live_ins(printer, block, "  liveins: ");
    put_repeated(out, '\n',
                 out->size > start && (block->live_ins.count == 0 ||
                                       !printer->function->properties.tracks_liveness));
    FOR_EACH_INSTR(instr, block) {
        put_string(out, "  ");
        print_instr(printer, instr);
        put_char(out, '\n');
    }
}

void put_function_dump(Buffer *out, const Function *function)
{
    Printer printer = {out, function, .is_standalone = true,
                       .numbering = {function->arena, function->module, .as_written = true}};
    put_format(out, "# Machine code for function %.*s: ", TEXT_ARG(function->name));
    put_properties(out, &function->properties);
    put_frame_objects(out, &function->frame);
    print_function_live_ins(&printer);
    FOR_EACH_BLOCK(block, function)
        print_block_dump(&printer, block);
    put_format(out, "\n# End machine code for function %.*s.\n\n", TEXT_ARG(function->name));
}

static void print_known_bits(const Printer *printer, Reg reg)
{
    Buffer *out = printer->out;
    KnownBits known = reg_known_bits(printer->function, reg);
    put_string(out, "  ");
    print_reg(printer, reg);
    put_format(out, ":%s KnownBits:", reg_constraint_name(printer->function, reg));
    for (unsigned bit = known.zeros.bits; bit-- > 0;)
        put_char(out, "?01!"[wide_bit(known.zeros, bit) + 2 * wide_bit(known.ones, bit)]);
    put_format(out, " SignBits:%u\n", reg_sign_bits(printer->function, reg));
}

void put_known_bits(Buffer *out, const Function *function)
{
    Printer printer = {out, function};
    put_format(out, "name: @%.*s\n", TEXT_ARG(function->name));
    FOR_EACH_BLOCK(block, function)
        FOR_EACH_INSTR(instr, block)
            for (unsigned i = 0; i < instr_result_count(instr); i++)
                if (type_is_valid(reg_type(function, instr->operands[i].reg)))
                    print_known_bits(&printer, instr->operands[i].reg);
}
