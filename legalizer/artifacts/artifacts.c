#include "legalizer/artifacts/artifacts.h"

#include "legalizer/artifacts/combiner.h"

void build_replacement(ArtifactCombiner *c, Reg reg, Reg value)
{
    if (reg_can_replace(c->function, reg, value)) {
        reg_replace(c->function, reg, value);
        note_updated(c, value);
    } else {
        note_updated(c, build_copy(c->b, reg, value));
    }
}

static bool has_unmerge_or_trunc_user(const ArtifactCombiner *c, Reg reg)
{
    FOR_EACH_USE(use, c->function, reg)
        if (use->parent->opcode == G_UNMERGE_VALUES || use->parent->opcode == G_TRUNC)
            return true;
    return false;
}

static Outcome try_combine(ArtifactCombiner *c, Instr *artifact)
{
    Reg result = instr_result(artifact);
    if (opcode_is_extension(artifact->opcode))
        return combine_extension(c, artifact);
    if (opcode_is_merge(artifact->opcode)) {
        if (has_unmerge_or_trunc_user(c, result))
            note_updated(c, result);
        return combine_merge(c, artifact);
    }
    if (artifact->opcode == G_UNMERGE_VALUES)
        return combine_unmerge(c, artifact);
    if (artifact->opcode == G_EXTRACT)
        return combine_extract(c, artifact);
    if (artifact->opcode != G_TRUNC)
        return OUTCOME_UNABLE;

    // Every truncation is legal, so only a combine of its users can remove one. They are visited
    // again.
    Outcome outcome = combine_trunc(c, artifact);
    if (outcome == OUTCOME_UNABLE)
        note_updated(c, result);
    return outcome;
}

static void revisit_users(ArtifactCombiner *c)
{
    // The bound ends the walk where copies feed each other in a cycle.
    for (unsigned copies_left = c->function->instr_id_count; c->updated.count > 0;) {
        Reg reg = VEC_POP(&c->updated);
        // Stops after the last reshaping use: walking the whole list each time would be quadratic.
        uint32_t left = reg_is_virtual(reg) ? reg_info(c->function, reg)->reshaping_uses : 0;
        for (Operand *use = reg_first_use(c->function, reg); use && left > 0;
             use = use->next_of_reg) {
            Instr *user = use->parent;
            if (!opcode_is_reshaping(user->opcode))
                continue;
            left--;
            if (user->opcode != OP_COPY && !opcode_is_hint(user->opcode)) {
                instr_announce_change(user);
            } else if (copies_left > 0) {
                note_updated(c, instr_result(user));
                copies_left--;
            }
        }
    }
}

Outcome combine_artifact(Builder *b, Instr *artifact)
{
    Reg first_few[16];
    ArtifactCombiner c = {b, b->function, {first_few, 0, COUNT_OF(first_few)}};
    Outcome outcome = try_combine(&c, artifact);
    revisit_users(&c);
    if (outcome == OUTCOME_REPLACED)
        instr_erase_with_sources(artifact);
    return outcome;
}
