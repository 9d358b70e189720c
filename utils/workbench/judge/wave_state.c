#include "utils/workbench/judge/wave_state.h"

#include "targets/amdgpu/subtarget/amdgpu.h"
#include "utils/pipeline/compiler.h"

#include <inttypes.h>

// Past this, all lanes are listed.
enum { MAX_ODD_LANES = 4 };

void put_lane_value(Buffer *out, LaneValue value)
{
    put_string(out, value.is_poison ? "poison" : "0x");
    for (unsigned digit = (unsigned)divide_ceil(value.bits.bits, 4);
         digit-- > 0 && !value.is_poison;) {
        unsigned shift = digit % 16 * 4;
        bool is_undefined = wide_word(value.undefined, digit / 16) >> shift & 15;
        put_char(out, is_undefined
                          ? '?'
                          : "0123456789abcdef"[wide_word(value.bits, digit / 16) >> shift & 15]);
    }
}

void put_address(Buffer *out, unsigned address_space, uint64_t address)
{
    put_format(out, "p%u:0x%" PRIx64, address_space, address);
}

static unsigned count_lanes(const uint64_t *lanes, unsigned count, uint64_t value)
{
    unsigned found = 0;
    for (unsigned i = 0; i < count; i++)
        found += lanes[i] == value;
    return found;
}

static void put_reg_input(Buffer *out, const InputValue *input, unsigned lanes)
{
    uint64_t usual = input->lanes[0];
    for (unsigned i = 1; i < lanes; i++)
        if (count_lanes(input->lanes, lanes, input->lanes[i]) >
            count_lanes(input->lanes, lanes, usual))
            usual = input->lanes[i];
    bool lists_all = lanes - count_lanes(input->lanes, lanes, usual) > MAX_ODD_LANES;
    put_string(out, " --set ");
    amdgpu_put_reg_name(out, input->reg);
    put_format(out, "=0x%08" PRIx64, lists_all ? input->lanes[0] : usual);
    for (unsigned i = lists_all; i < lanes; i++) {
        if (lists_all) {
            put_format(out, "/0x%" PRIx64, input->lanes[i]);
        } else if (input->lanes[i] != usual) {
            put_string(out, " --set ");
            amdgpu_put_reg_name(out, input->reg);
            put_format(out, "@%u=0x%08" PRIx64, i, input->lanes[i]);
        }
    }
}

// Some special registers are named only as a whole.
static bool has_name(Reg word)
{
    static const uint32_t specials[] = {
#define SPECIAL(id, ...) REG_##id,
#include "targets/amdgpu/subtarget/special_regs.def"
#undef SPECIAL
    };
    bool is_found = amdgpu_reg_file(word) != FILE_SPECIAL;
    for (size_t i = 0; i < COUNT_OF(specials); i++)
        is_found |= specials[i] == word.id;
    return is_found;
}

void put_inputs(Buffer *out, const Inputs *start)
{
    if (start->lane_count > 1 && start->exec != low_bits_mask(start->lane_count))
        put_format(out, " --set exec=0x%" PRIx64, start->exec);
    for (unsigned i = start->inputs.count; i-- > 0;) {
        const InputValue *input = &start->inputs.items[i];
        if (reg_is_valid(input->reg) && has_name(input->reg)) {
            put_reg_input(out, input, start->lane_count);
        } else if (text_starts_with(input->symbol, "@")) {
            put_string(out, " --set ");
            put_shell_word(out, input->symbol);
            put_format(out, "=0x%" PRIx64, input->lanes[0]);
        }
    }
    for (unsigned i = 0; i < start->bytes.count; i++) {
        const InputByte *byte = &start->bytes.items[i];
        if (i == 0 || byte[-1].memory != byte->memory || byte[-1].address + 1 != byte->address) {
            put_string(out, " --memory ");
            put_address(out, byte->memory, byte->address);
            put_char(out, '=');
        }
        put_format(out, "%02x", byte->value);
    }
}
