// Gathers the C that the combiners' rules name.
#include "targets/amdgpu/combine/algorithms.h"

const Vocabulary amdgpu_combine_vocabulary = {
    (const RuleFunction *const[]){address_functions, bank_functions, constant_functions,
                                  division_functions, float_functions, known_functions,
                                  piece_functions, poison_functions, vector_functions, NULL},
    (const RuleMatcher *const[]){bank_matchers, constant_matchers, piece_matchers, NULL},
    (const RuleProcedure *const[]){address_procedures, bank_procedures, comparison_procedures,
                                   constant_procedures, division_procedures, float_procedures,
                                   flow_procedures, known_procedures, load_procedures,
                                   merging_procedures, negation_procedures, piece_procedures,
                                   poison_procedures, shuffle_procedures, vector_procedures, NULL},
};
