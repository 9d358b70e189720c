// Where a thread is in the grid: its work-item, wave, work-group and cluster.
#include "mir/support/bits.h"
#include "targets/amdgpu/isa/isa.h"
#include "targets/amdgpu/legalize/abi/abi.h"

// $ttmp6 describes the work-group's place in its cluster, in fields of four bits.
enum { FIELD_OF_IDS = 0, FIELD_OF_MAXIMA = 3, FIELD_OF_FLAT_MAXIMUM = 6 };

enum {
    CLUSTER_ID = HARDWARE_FIELD(HARDWARE_STATUS_2, 6, 4),
    FLAT_ID_IN_CLUSTER = HARDWARE_FIELD(HARDWARE_STATUS_2, 21, 4),
    VARIABLE_CLUSTER_SIZE = 1024,
};

// What "amdgpu-cluster-dims" promises.
typedef struct {
    enum { CLUSTERS_UNKNOWN, CLUSTERS_NONE, CLUSTERS_VARIABLE, CLUSTERS_FIXED } kind;
    uint64_t sizes[3];
} Clusters;

static Clusters clusters_of(const IrValue *function)
{
    Clusters clusters = {CLUSTERS_UNKNOWN, {0}};
    Text sizes;
    if (!ir_attribute(function, "amdgpu-cluster-dims", &sizes))
        return clusters;
    for (unsigned i = 0; i < 3; i++)
        if (!text_to_unsigned(text_trim(text_split(&sizes, ',')), &clusters.sizes[i]))
            return clusters;
    uint64_t x = clusters.sizes[0];
    bool is_cube = x == clusters.sizes[1] && x == clusters.sizes[2];
    clusters.kind = is_cube && x == 0                       ? CLUSTERS_NONE
                    : is_cube && x == VARIABLE_CLUSTER_SIZE ? CLUSTERS_VARIABLE
                                                            : CLUSTERS_FIXED;
    return clusters;
}

static bool has_architected_ids(const Builder *b)
{
    const IrValue *ir = b->function->ir;
    Text convention = ir->calling_convention;
    return builds_for(b, FEATURE_ARCHITECTED_SGPRS) &&
           (text_is(convention, "amdgpu_cs") ||
            !(amdgpu_is_shader(ir) || text_is(convention, "amdgpu_gfx_whole_wave")));
}

static void build_architected(Builder *b, Reg result, unsigned temporary, uint32_t mask)
{
    InputLocation location = {.is_present = true, .reg = trap_temporary(temporary), .mask = mask};
    build_input_at(b, result, location, CLASS_SREG_32, I32);
}

// The id of the cluster where there are clusters, and else that of the work-group.
static bool build_outer_id(Builder *b, Reg result, unsigned dimension)
{
    const IrValue *ir = b->function->ir;
    if (!has_architected_ids(b))
        return build_input(b, result, INPUT_WORKGROUP_ID_X + dimension);
    // y and z share a register, and the hardware clears a z that the kernel did not ask for.
    bool lacks_z =
        is_entry_point(b->function) && ir_attribute(ir, "amdgpu-no-workgroup-id-z", NULL);
    uint32_t masks[] = {UINT32_MAX, lacks_z ? UINT32_MAX : 0xffff, 0xffff0000};
    build_architected(b, result, dimension == 0 ? 9 : 7, masks[dimension]);
    return true;
}

static void build_cluster_field(Builder *b, Reg result, unsigned field)
{
    Clusters clusters = clusters_of(b->function->ir);
    bool is_fixed = clusters.kind == CLUSTERS_FIXED && field != FIELD_OF_FLAT_MAXIMUM;
    uint64_t size = clusters.sizes[field % 3];
    if (!has_architected_ids(b))
        build_undef(b, result);
    else if (is_fixed && (field >= FIELD_OF_MAXIMA || size == 1))
        build_constant(b, result, (int64_t)(size - 1));
    else
        build_architected(b, result, 6, UINT32_C(0xf) << (4 * field));
}

static Reg build_status_field(Builder *b, Reg result, unsigned field)
{
    if (!reg_info(b->function, result)->reg_class)
        reg_set_class(b->function, result, CLASS_SREG_32);
    build_machine(b, OP_S_GETREG_B32_const, def_operand(result), imm_operand(field));
    return result;
}

// cluster * (largest id within a cluster + 1) + id within the cluster
static bool build_id_in_clusters(Builder *b, Reg result, unsigned dimension)
{
    Reg cluster = new_reg(b, I32);
    Reg largest = new_reg(b, I32);
    Reg within = new_reg(b, I32);
    if (!build_outer_id(b, cluster, dimension))
        return false;
    build_cluster_field(b, within, FIELD_OF_IDS + dimension);
    build_cluster_field(b, largest, FIELD_OF_MAXIMA + dimension);
    Reg size = build_add(b, I32, largest, build_constant(b, I32, 1));
    Reg id = build_add(b, I32, within, build_mul(b, I32, cluster, size));

    Clusters clusters = clusters_of(b->function->ir);
    if (clusters.kind != CLUSTERS_UNKNOWN) {
        build_copy(b, result, clusters.kind == CLUSTERS_NONE ? cluster : id);
        return true;
    }
    Reg running = build_status_field(b, new_reg(b, I32), CLUSTER_ID);
    Reg is_alone = build_icmp(b, ICMP_EQ, S1, running, build_constant(b, I32, 0));
    build_select(b, result, is_alone, cluster, id);
    return true;
}

Outcome lower_workgroup_id(Builder *b, Instr *instr)
{
    if (!intrinsic_has_shape(instr, "4="))
        return OUTCOME_UNABLE;
    unsigned dimension = intrinsic_dimension(instr);
    bool built = builds_for(b, FEATURE_CLUSTERS)
                     ? build_id_in_clusters(b, instr_result(instr), dimension)
                     : build_outer_id(b, instr_result(instr), dimension);
    return built ? OUTCOME_REPLACED : OUTCOME_UNABLE;
}

Outcome lower_cluster_input(Builder *b, Instr *instr)
{
    if (!intrinsic_has_shape(instr, "4="))
        return OUTCOME_UNABLE;
    Reg result = instr_result(instr);
    unsigned dimension = intrinsic_dimension(instr);
    if (intrinsic_name_has(instr, ".max.flat.id"))
        build_cluster_field(b, result, FIELD_OF_FLAT_MAXIMUM);
    else if (intrinsic_name_has(instr, ".flat.id"))
        build_status_field(b, result, FLAT_ID_IN_CLUSTER);
    else if (intrinsic_name_has(instr, ".max.id."))
        build_cluster_field(b, result, FIELD_OF_MAXIMA + dimension);
    else if (intrinsic_name_has(instr, ".workgroup.id."))
        build_cluster_field(b, result, FIELD_OF_IDS + dimension);
    else if (!build_outer_id(b, result, dimension))
        return OUTCOME_UNABLE;
    return OUTCOME_REPLACED;
}

Outcome lower_workitem_id(Builder *b, Instr *instr)
{
    if (!intrinsic_has_shape(instr, "4="))
        return OUTCOME_UNABLE;
    Reg result = instr_result(instr);
    unsigned dimension = intrinsic_dimension(instr);
    PreloadedInput input = INPUT_WORKITEM_ID_X + dimension;
    InputLocation location = amdgpu_function_info(b->function)->inputs[input];
    unsigned largest = amdgpu_max_workitem_id(b->function, dimension);

    if (largest == 0) {
        build_constant(b, result, 0);
        return OUTCOME_REPLACED;
    }
    // A mask says as much about the high bits as a hint would.
    if (!location.is_present || location.mask != UINT32_MAX)
        return build_input(b, result, input) ? OUTCOME_REPLACED : OUTCOME_UNABLE;
    Reg id = new_reg(b, I32);
    if (!build_input(b, id, input))
        return OUTCOME_UNABLE;
    build_mixed(b, G_ASSERT_ZEXT, result, NO_FLAGS, use_operand(id),
                imm_operand(log2_floor(largest) + 1));
    return OUTCOME_REPLACED;
}

// Bits 25 to 29 of $ttmp8.
Outcome lower_wave_id(Builder *b, Instr *instr)
{
    if (!intrinsic_has_shape(instr, "4="))
        return OUTCOME_UNABLE;
    Reg word = build_copy(b, I32, trap_temporary(8));
    Reg offset = build_constant(b, I32, 25);
    build_op(b, G_UBFX, instr_result(instr), word, offset, build_constant(b, I32, 5));
    return OUTCOME_REPLACED;
}
