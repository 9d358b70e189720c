// Registers, and the classes and banks that constrain them.
#pragma once

#include "mir/support/vec.h"

#include <stdbool.h>

// 0 is no register. The target numbers the physical ones; virtual ones have the top bit set.
typedef struct {
    uint32_t id;
} Reg;

#define NO_REG ((Reg){0})
#define VIRTUAL_REG_FLAG (UINT32_C(1) << 31)

// All three index tables of the target, and 0 means none.
typedef uint16_t RegClassId;
typedef uint8_t RegBankId;
typedef uint16_t SubRegId;

static inline Reg virtual_reg(uint32_t index)
{
    return (Reg){index | VIRTUAL_REG_FLAG};
}

static inline uint32_t reg_index(Reg reg)
{
    return reg.id & ~VIRTUAL_REG_FLAG;
}

static inline bool reg_equal(Reg a, Reg b)
{
    return a.id == b.id;
}

static inline bool reg_is_valid(Reg reg)
{
    return reg.id != 0;
}

static inline bool reg_is_virtual(Reg reg)
{
    return (reg.id & VIRTUAL_REG_FLAG) != 0;
}

static inline bool reg_is_physical(Reg reg)
{
    return reg_is_valid(reg) && !reg_is_virtual(reg);
}

// Passed by value. A list without capacity borrows its items; a push then copies them.
typedef VEC(Reg) RegList;

// Lives as long as the enclosing block. Each argument is evaluated once, in no fixed order.
#define REGS(...) ((RegList){(Reg[]){__VA_ARGS__}, sizeof((Reg[]){__VA_ARGS__}) / sizeof(Reg), 0})

static inline RegList reg_list_slice(RegList list, unsigned first, unsigned count)
{
    return (RegList){count ? list.items + first : NULL, count, 0};
}
