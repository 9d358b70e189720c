// The parts of divergence lowering.
#pragma once

#include "mir/analysis/dominators.h"
#include "mir/build/ssa.h"
#include "targets/amdgpu/regbank/uniform/uniform.h"

typedef struct {
    Builder builder;
    Divergence divergence;
    SsaUpdater ssa;
    RegClassId mask_class; // of new masks; those made for a PHI have its class
    Type mask_type;        // and its type
} MaskLowering;

Reg new_lane_mask(MaskLowering *l);
// Makes the variable of `ssa` undefined at the end of the block.
void define_undefined_mask(MaskLowering *l, Block *block);
// At the end of the block, defines `merged` as the variable of `ssa`, but with `condition` in the
// active lanes.
void build_mask_merge(MaskLowering *l, Block *block, Reg merged, Reg condition);

void lower_divergent_phis(MaskLowering *l);
