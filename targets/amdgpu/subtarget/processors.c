// Resolves a processor, a triple and a feature string into features.
#include "targets/amdgpu/subtarget/processors.h"

#include "mir/core/name_index.h"
#include "targets/amdgpu/subtarget/amdgpu.h"

#define FEATURES(...)              \
    (const FeatureId[])            \
    {                              \
        __VA_ARGS__, FEATURE_COUNT \
    }

// Turning a feature on turns on those that it implies. Turning one off turns off what implies it.
typedef struct {
    FeatureId feature;
    const FeatureId *implied;
} Implication;

#define ROW(name, elf_machine, ...)              \
    {                                            \
        name, elf_machine, FEATURES(__VA_ARGS__) \
    }
#include "targets/amdgpu/tables/processors.inc"
#undef ROW
#define ROW(name, feature, ...)        \
    {                                  \
        feature, FEATURES(__VA_ARGS__) \
    }
#include "targets/amdgpu/tables/implications.inc"
#undef ROW

const unsigned amdgpu_processor_count = COUNT_OF(amdgpu_processors);

const char *const amdgpu_feature_names[FEATURE_COUNT] = {
#define FEATURE(id, name) name,
#define DERIVED FEATURE
#include "targets/amdgpu/subtarget/features.def"
#undef FEATURE
#undef DERIVED
};

enum { SI, CI, VI, GFX9, GFX10, GFX11, GFX12, LATEST = GFX12 };

static const FeatureId generation_features[] = {
    FEATURE_SOUTHERN_ISLANDS,
    FEATURE_SEA_ISLANDS,
    FEATURE_VOLCANIC_ISLANDS,
    FEATURE_GFX9,
    FEATURE_GFX10,
    FEATURE_GFX11,
    FEATURE_GFX12,
};

static const struct {
    FeatureId feature;
    uint8_t first;
    uint8_t last;
} generation_facts[] = {
    {FEATURE_ADDR64, SI, CI},
    {FEATURE_FRACT_BUG, SI, SI},
    {FEATURE_USABLE_DIV_SCALE_CONDITION, CI, LATEST},
    {FEATURE_USABLE_DS_OFFSET, CI, LATEST},
    {FEATURE_F64_ROUNDING_INSTS, CI, LATEST},
    {FEATURE_MAD_64_32, CI, LATEST},
    {FEATURE_LEGACY_INSTS, SI, CI},
    {FEATURE_SCALAR_COMPARE_EQ_64, VI, LATEST},
    {FEATURE_MAD_F16, VI, GFX9},
    {FEATURE_LDS_NEEDS_M0, SI, VI},
    {FEATURE_MED3_16, GFX9, LATEST},
    {FEATURE_MIN_MAX_DENORM_MODES, GFX9, LATEST},
    {FEATURE_MULTI_DWORD_FLAT_SCRATCH, GFX9, LATEST},
    {FEATURE_DOORBELL_ID, GFX9, LATEST},
    {FEATURE_DENORM_MODE_INST, GFX10, LATEST},
    {FEATURE_SCALAR_64_BIT_ARITHMETIC, GFX12, LATEST},
    {FEATURE_SCALAR_SUBWORD_LOADS, GFX12, LATEST},
    {FEATURE_VCCZ_BUG, SI, CI},
    {FEATURE_SCALAR_BYTE_OFFSETS, VI, LATEST},
    {FEATURE_PRIVATE_BASE_CHECK, SI, VI},
    {FEATURE_CHEAP_MAD_64_32, SI, GFX9},
    {FEATURE_SCALAR_MUL_HI, GFX9, LATEST},
    {FEATURE_SIGNED_SCALAR_OFFSETS, GFX9, LATEST},
    {FEATURE_SCALAR_OFFSET_SUMS, GFX9, LATEST},
    {FEATURE_16_TRAP_TEMPORARIES, GFX9, LATEST},
    {FEATURE_6_BIT_VMCNT, GFX9, LATEST},
    {FEATURE_DOUBLE_CONSTANT_BUS, GFX10, LATEST},
    {FEATURE_FIXED_SGPR_SHARE, GFX10, LATEST},
    {FEATURE_24_BIT_OFFSETS, GFX12, LATEST},
    {FEATURE_NEGATIVE_FLAT_OFFSETS, GFX12, LATEST},
    {FEATURE_SIGNED_SCRATCH_BASE, GFX12, LATEST},
    {FEATURE_CACHE_SCOPES, GFX12, LATEST},
    {FEATURE_FIXED_IEEE_MODE, GFX12, LATEST},
    {FEATURE_12_BIT_FLAT_OFFSETS, GFX10, GFX10},
    {FEATURE_FP_ATOMIC_TO_DENORM_MODE_HAZARD, GFX10, GFX10},
    {FEATURE_PARTIAL_VCC_WRITES_UPDATE_VCCZ, GFX10, LATEST},
    {FEATURE_VALU_PARTIAL_FORWARDING_HAZARD, GFX11, GFX11},
    {FEATURE_VALU_MASK_WRITE_HAZARD, GFX11, GFX11},
    {FEATURE_SCRATCH_SVS_SWIZZLE_BUG, GFX11, GFX11},
    {FEATURE_VALU_READ_SGPR_HAZARD, GFX12, LATEST},
    {FEATURE_EXTENDED_WAIT_COUNTS, GFX12, LATEST},
    {FEATURE_GETPC_ZERO_EXTENSION, GFX12, LATEST},
};

static void set_feature(FeatureSet *set, FeatureId feature, bool is_on)
{
    uint64_t bit = UINT64_C(1) << (feature % 64);
    set->words[feature / 64] = (set->words[feature / 64] & ~bit) | (is_on ? bit : 0);
}

static void enable_all(FeatureSet *set, const FeatureId *features);

static void enable(FeatureSet *set, FeatureId feature)
{
    set_feature(set, feature, true);
    for (unsigned i = 1; i < COUNT_OF(implications); i++)
        if (implications[i].feature == feature)
            enable_all(set, implications[i].implied);
}

static void enable_all(FeatureSet *set, const FeatureId *features)
{
    for (; *features != FEATURE_COUNT; features++)
        enable(set, *features);
}

static void disable(FeatureSet *set, FeatureId feature)
{
    set_feature(set, feature, false);
    for (unsigned i = 1; i < COUNT_OF(implications); i++)
        for (const FeatureId *implied = implications[i].implied; *implied != FEATURE_COUNT;
             implied++)
            if (*implied == feature)
                disable(set, implications[i].feature);
}

const Processor *amdgpu_processor_named(Text name)
{
    unsigned row = FIND_IN_LIST(amdgpu_processors, name);
    return row ? &amdgpu_processors[row] : NULL;
}

// FEATURE_COUNT unless -mattr knows the name. The derived features start with ADDR64.
static FeatureId switchable_feature_named(Text name)
{
    for (unsigned feature = 0; feature < FEATURE_ADDR64; feature++)
        if (name.size && amdgpu_feature_names[feature][0] == name.data[0] &&
            text_is(name, amdgpu_feature_names[feature]))
            return (FeatureId)feature;
    return FEATURE_COUNT;
}

static void apply_triple(Subtarget *subtarget)
{
    const struct {
        const char *name;
        const FeatureId *features;
    } systems[] = {
        {"amdhsa", FEATURES(FEATURE_AMDHSA_OS, FEATURE_FLAT_FOR_GLOBAL,
                            FEATURE_UNALIGNED_ACCESS_MODE, FEATURE_TRAP_HANDLER)},
        {"amdpal", FEATURES(FEATURE_AMDPAL_OS)},
        {"mesa3d", FEATURES(FEATURE_MESA3D_OS)},
    };
    for (size_t i = 0; i < COUNT_OF(systems); i++) {
        if (!text_contains(subtarget->triple, systems[i].name))
            continue;
        enable_all(&subtarget->features, systems[i].features);
        enable_all(&subtarget->decided_by_triple, systems[i].features);
        return;
    }
}

static void apply_processor(Subtarget *subtarget, Diagnostics *diagnostics)
{
    const Processor *of_triple = amdgpu_triple_processor(subtarget->triple);
    if (subtarget->processor.size == 0 && of_triple)
        subtarget->processor = text_of(of_triple->name);
    if (subtarget->processor.size == 0)
        subtarget->processor =
            text_of(has_feature(subtarget, FEATURE_AMDHSA_OS) ? "generic-hsa" : "generic");
    const Processor *processor = amdgpu_processor_named(subtarget->processor);
    if (processor)
        enable_all(&subtarget->features, processor->features);
    else
        put_format(&diagnostics->text,
                   "'%.*s' is not a recognized processor for this target (ignoring processor)\n",
                   TEXT_ARG(subtarget->processor));
    enable_all(&subtarget->features,
               FEATURES(FEATURE_PROMOTE_ALLOCA, FEATURE_LOAD_STORE_OPT, FEATURE_ENABLE_DS128,
                        FEATURE_ENABLE_PRT_STRICT_NULL));
}

static void apply_attribute(Subtarget *subtarget, Text attribute, Diagnostics *diagnostics)
{
    Text name = attribute;
    bool is_on = text_consume(&name, "+") || !text_consume(&name, "-");
    FeatureId feature = switchable_feature_named(name);
    if (feature == FEATURE_COUNT) {
        put_format(&diagnostics->text,
                   "'%c%.*s' is not a recognized feature for this target (ignoring feature)\n",
                   is_on ? '+' : '-', TEXT_ARG(name));
        return;
    }
    set_feature(&subtarget->decided_by_attribute, feature, true);
    set_feature(&subtarget->decided_by_triple, feature, false);
    if (is_on)
        enable(&subtarget->features, feature);
    else
        disable(&subtarget->features, feature);
}

static void apply_attributes(Subtarget *subtarget, Text attributes, Diagnostics *diagnostics)
{
    // Asking for one wave size turns off the others.
    if (text_contains(attributes, "+wavefrontsize"))
        for (unsigned size = FEATURE_WAVEFRONTSIZE16; size <= FEATURE_WAVEFRONTSIZE64; size++)
            if (!text_contains(attributes, amdgpu_feature_names[size]))
                disable(&subtarget->features, (FeatureId)size);
    while (attributes.size) {
        Text attribute = text_split(&attributes, ',');
        if (attribute.size)
            apply_attribute(subtarget, attribute, diagnostics);
    }
}

// A processor of no generation counts as the first one that its system supports.
static void derive_features(Subtarget *subtarget)
{
    FeatureSet *set = &subtarget->features;
    int generation = LATEST;
    while (generation >= 0 && !has_feature(subtarget, generation_features[generation]))
        generation--;
    if (!has_feature(subtarget, FEATURE_WAVEFRONTSIZE32) &&
        !has_feature(subtarget, FEATURE_WAVEFRONTSIZE64))
        enable(set, generation < 0 ? FEATURE_WAVEFRONTSIZE64 : FEATURE_WAVEFRONTSIZE32);
    if (generation < 0)
        generation = has_feature(subtarget, FEATURE_AMDHSA_OS) ? CI : SI;
    set_feature(set, generation_features[generation], true);

    for (size_t i = 0; i < COUNT_OF(generation_facts); i++)
        set_feature(set, generation_facts[i].feature,
                    generation_facts[i].first <= generation &&
                        generation <= generation_facts[i].last);
    set_feature(set, FEATURE_PACKED_D16_VMEM,
                generation >= VI && !has_feature(subtarget, FEATURE_UNPACKED_D16_VMEM));
    if (feature_set_has(&subtarget->decided_by_attribute, FEATURE_FLAT_FOR_GLOBAL))
        return;
    if (!has_feature(subtarget, FEATURE_ADDR64))
        set_feature(set, FEATURE_FLAT_FOR_GLOBAL, true);
    if (!has_feature(subtarget, FEATURE_FLAT_ADDRESS_SPACE))
        set_feature(set, FEATURE_FLAT_FOR_GLOBAL, false);
}

bool amdgpu_resolve_subtarget(Subtarget *subtarget, Text triple, Text processor, Text features,
                              Diagnostics *diagnostics)
{
    *subtarget = (Subtarget){&amdgpu_target, triple, processor, FIRST_RELEASE};
    apply_triple(subtarget);
    apply_processor(subtarget, diagnostics);
    apply_attributes(subtarget, features, diagnostics);
    derive_features(subtarget);
    return true;
}

void amdgpu_set_release(Subtarget *subtarget, unsigned release)
{
    subtarget->release = release;
    set_feature(&subtarget->features, FEATURE_LLVM_23, release >= 23);
    if (release >= 23 && has_feature(subtarget, FEATURE_GFX12) &&
        !feature_set_has(&subtarget->decided_by_attribute, FEATURE_REAL_TRUE16))
        enable(&subtarget->features, FEATURE_REAL_TRUE16);
}
