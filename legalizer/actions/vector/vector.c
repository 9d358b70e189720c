// The actions on vectors, and on values that are merely moved, joined or taken apart.
#include "legalizer/actions/vector/vector.h"

const ActionRow *const vector_actions[] = {
    elementwise_actions, value_actions,    phi_actions,     merge_actions,  unmerge_actions,
    subrange_actions,    assemble_actions, element_actions, reduce_actions, NULL,
};
