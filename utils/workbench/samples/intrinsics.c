#include "utils/workbench/samples/intrinsics.h"

#include "targets/amdgpu/subtarget/amdgpu.h"

#define FLOATS "s16 s32 s64"

static const IntrinsicShape shapes[] = {
    {"rcp rsq sqrt fract frexp.mant", "T=T", FLOATS},
    {"sin cos log exp2", "T=T", "s16 s32"},
    {"rsq.clamp", "T=T", "s32 s64"},
    {"rcp.legacy rsq.legacy log.clamp sffbh", "T=T", "s32"},
    {"frexp.exp", "T=T", "s16 s32"},
    {"fmul.legacy fdiv.fast mul.i24 mul.u24 mulhi.i24 mulhi.u24 mbcnt.lo mbcnt.hi", "T=T,T", "s32"},
    {"fmed3 fmad.ftz", "T=T,T,T", "s16 s32"},
    {"div.fixup", "T=T,T,T", FLOATS},
    {"div.fmas", "T=T,T,T,s1", "s32 s64"},
    {"div.scale", "T,s1=T,T,0", "s32 s64"},
    {"trig.preop", "T=T,s32", "s64"},
    {"ubfe sbfe", "T=T,s32,s32", "s32 s64"},
    {"fma.legacy cubeid cubema cubesc cubetc cvt.pk.u8.f32", "T=T,T,T", "s32"},
    {"alignbyte perm lerp sad.u8 sad.hi.u8 sad.u16 msad.u8", "T=T,T,T", "s32"},
    {"qsad.pk.u16.u8 mqsad.pk.u16.u8", "T=T,s32,T", "s64"},
    {"cvt.pkrtz cvt.pknorm.i16 cvt.pknorm.u16 cvt.pk.i16 cvt.pk.u16", "T=s32,s32", "v2s16"},
    {"fdot2 sdot2 udot2", "T=v2s16,v2s16,T,0", "s32"},
    {"sdot4 udot4 sdot8 udot8", "T=T,T,T,0", "s32"},
    {"class", "T=s32,s32", "s1"},
    {"ballot", "T=s1", "s32 s64"},
    {"readfirstlane wqm softwqm strict.wwm permlane64", "T=T", "s16 s32 s64 v2s16"},
    {"readlane", "T=T,s32", "s16 s32 s64 v2s16"},
    {"writelane", "T=T,s32,T", "s16 s32 s64 v2s16"},
    {"ds.permute ds.bpermute", "T=T,T", "s32"},
    {"update.dpp", "T=T,T,1,15,15,0", "s32 s64"},
    {"wavefrontsize", "T=", "s32"},
};

const IntrinsicShape *intrinsic_shape(IntrinsicId intrinsic)
{
    Text name = text_of(amdgpu_target.intrinsics[intrinsic].name);
    text_consume(&name, "llvm.amdgcn.");
    for (size_t i = 0; i < COUNT_OF(shapes); i++)
        for (Text rest = text_of(shapes[i].names); rest.size > 0;)
            if (text_equal(text_split(&rest, ' '), name))
                return &shapes[i];
    return NULL;
}
