// Names and parts of physical registers.
#include "targets/amdgpu/subtarget/amdgpu.h"

typedef struct {
    Text name;
    uint32_t id;
    unsigned groups;
} SpecialReg;

static const SpecialReg special_regs[] = {
#define SPECIAL(id, name, first, dwords, group, code) {{name, sizeof name - 1}, REG_##id, group},
#include "targets/amdgpu/subtarget/special_regs.def"
#undef SPECIAL
};

static const struct {
    char name[5];
    unsigned size;
} files[] = {
    [FILE_AGPR] = {"agpr", 256},
    [FILE_SGPR] = {"sgpr", 106},
    [FILE_TTMP] = {"ttmp", 16},
    [FILE_VGPR] = {"vgpr", 1024},
};

Reg amdgpu_exec(const Subtarget *subtarget)
{
    return (Reg){amdgpu_wave_size(subtarget) == 32 ? REG_EXEC_LO : REG_EXEC};
}

Reg amdgpu_vcc(const Subtarget *subtarget)
{
    return (Reg){amdgpu_wave_size(subtarget) == 32 ? REG_VCC_LO : REG_VCC};
}

unsigned amdgpu_sgpr_count(const Subtarget *subtarget)
{
    return has_feature(subtarget, FEATURE_GFX10_INSTS)  ? 106
           : has_feature(subtarget, FEATURE_GFX8_INSTS) ? 102
                                                        : 104;
}

unsigned amdgpu_scalar_alignment(unsigned dwords)
{
    return dwords <= 2 ? dwords : 4;
}

static const SpecialReg *find_special(Reg reg)
{
    for (size_t i = 0; i < COUNT_OF(special_regs); i++)
        if (special_regs[i].id == reg.id)
            return &special_regs[i];
    return NULL;
}

static Reg whole_dword(Reg half)
{
    return amdgpu_regs(amdgpu_reg_file(half), amdgpu_reg_number(half), 1);
}

static bool reg_exists(Reg reg)
{
    if (amdgpu_reg_bits(reg) == 16)
        reg = whole_dword(reg);
    RegFile file = amdgpu_reg_file(reg);
    if (file == FILE_SPECIAL)
        return find_special(reg) != NULL;
    unsigned first = amdgpu_reg_number(reg);
    unsigned dwords = amdgpu_reg_dwords(reg);
    if (first + dwords > files[file].size || (dwords > 12 && dwords != 16 && dwords != 32))
        return false;
    return file == FILE_VGPR || file == FILE_AGPR || first % amdgpu_scalar_alignment(dwords) == 0;
}

// Takes a name such as vgpr7 off the front. -1 if there is none.
static int take_member(Text *name, RegFile file)
{
    if (!text_consume(name, files[file].name))
        return -1;
    int number = 0;
    size_t size = 0;
    while (size < name->size && size < 4 && is_digit(name->data[size]))
        number = number * 10 + (name->data[size++] - '0');
    if (size == 0 || (size > 1 && name->data[0] == '0'))
        return -1;
    *name = (Text){name->data + size, name->size - size};
    return number;
}

static Reg tuple_named(Text name, RegFile file)
{
    int first = take_member(&name, file);
    if (first < 0 || (unsigned)first >= files[file].size)
        return NO_REG;
    int count = 1;
    for (; name.size; count++)
        if (count == 32 || !text_consume(&name, "_") || take_member(&name, file) != first + count)
            return NO_REG;
    Reg reg = amdgpu_regs(file, (unsigned)first, (unsigned)count);
    return reg_exists(reg) ? reg : NO_REG;
}

static Reg whole_reg_named(Text name)
{
    for (RegFile file = FILE_AGPR; file <= FILE_VGPR; file++)
        if (name.size > 4 && name.data[4] != '_' && memcmp(name.data, files[file].name, 4) == 0)
            return tuple_named(name, file);
    for (size_t i = 0; i < COUNT_OF(special_regs); i++)
        if (text_equal(special_regs[i].name, name))
            return (Reg){special_regs[i].id};
    return NO_REG;
}

Reg amdgpu_reg_named(Text name)
{
    Reg reg = whole_reg_named(name);
    bool is_high = !reg_is_valid(reg) && text_ends_with(name, "_hi16");
    if (reg_is_valid(reg) || !(is_high || text_ends_with(name, "_lo16")))
        return reg;
    reg = whole_reg_named((Text){name.data, name.size - 5});
    if (amdgpu_reg_bits(reg) != 32)
        return NO_REG;
    return amdgpu_reg_part(reg, is_high ? SUB_REG_HI16 : SUB_REG_LO16);
}

void amdgpu_put_reg_name(Buffer *out, Reg reg)
{
    RegFile file = amdgpu_reg_file(reg);
    if (amdgpu_reg_bits(reg) == 16) {
        amdgpu_put_reg_name(out, whole_dword(reg));
        put_string(out, amdgpu_reg_first_half(reg) % 2 ? "_hi16" : "_lo16");
    } else if (file == FILE_SPECIAL) {
        put_text(out, find_special(reg)->name);
    } else {
        for (unsigned i = 0; i < amdgpu_reg_dwords(reg); i++) {
            if (i > 0)
                put_char(out, '_');
            put_text(out, (Text){files[file].name, 4});
            put_unsigned(out, amdgpu_reg_number(reg) + i);
        }
    }
}

static unsigned end_half(Reg reg)
{
    return amdgpu_reg_first_half(reg) + amdgpu_reg_bits(reg) / 16;
}

bool amdgpu_regs_overlap(Reg a, Reg b)
{
    if (!reg_is_physical(a) || !reg_is_physical(b))
        return reg_equal(a, b);
    return amdgpu_reg_file(a) == amdgpu_reg_file(b) && amdgpu_reg_first_half(a) < end_half(b) &&
           amdgpu_reg_first_half(b) < end_half(a);
}

// Special and single registers come first, then halves, then tuples by file and size.
static int sort_key(Reg reg)
{
    static const int tuple_ranks[] = {
        [FILE_SGPR] = 2, [FILE_TTMP] = 3, [FILE_VGPR] = 4, [FILE_AGPR] = 5};
    RegFile file = amdgpu_reg_file(reg);
    int dwords = (int)amdgpu_reg_dwords(reg);
    if (reg.id == REG_M0)
        return PHYSICAL_REG(FILE_SGPR, 0, 0);
    if (amdgpu_reg_bits(reg) == 16)
        return 1 << 24 | (int)(reg.id ^ 1 << 8);
    if (file == FILE_SPECIAL || dwords == 1)
        return (int)(reg.id ^ 0xff);
    return tuple_ranks[file] << 24 | dwords << 12 | (int)amdgpu_reg_number(reg);
}

int amdgpu_compare_regs(Reg a, Reg b)
{
    return sort_key(a) - sort_key(b);
}

Reg amdgpu_reg_part(Reg reg, SubRegId sub_reg)
{
    if (sub_reg == SUB_REG_NONE)
        return reg;
    const SubRegInfo *info = &amdgpu_sub_regs[sub_reg];
    if (info->offset + info->bits > amdgpu_reg_bits(reg) || info->bits == amdgpu_reg_bits(reg))
        return NO_REG;
    Reg part = {PHYSICAL_REG((unsigned)amdgpu_reg_file(reg),
                             amdgpu_reg_first_half(reg) + info->offset / 16U, info->bits / 16U)};
    return reg_exists(part) ? part : NO_REG;
}

unsigned amdgpu_reg_groups(Reg reg)
{
    unsigned first = amdgpu_reg_number(reg);
    unsigned odd = first % 2 ? GROUP_ODD : 0;
    switch (amdgpu_reg_file(reg)) {
    case FILE_SPECIAL:
        return find_special(amdgpu_reg_bits(reg) == 16 ? whole_dword(reg) : reg)->groups;
    case FILE_AGPR:
        return GROUP_AGPR | odd;
    case FILE_SGPR:
        return first < 30 ? GROUP_LOW_SGPR : first < 64 ? GROUP_MIDDLE_SGPR : GROUP_HIGH_SGPR;
    case FILE_TTMP:
        return GROUP_TTMP;
    case FILE_VGPR:
        first += amdgpu_reg_dwords(reg) - 1;
        return odd | (first < 128   ? GROUP_FIRST_128
                      : first < 256 ? GROUP_SECOND_128
                                    : GROUP_HIGH_VGPR);
    }
    return 0;
}
