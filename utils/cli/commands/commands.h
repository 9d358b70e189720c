// The commands. Each has a file here, and a row in main.c.
#pragma once

#include "utils/cli/call.h"

extern const Command llc_command;
extern const Command legalize_command;
extern const Command explain_command;
extern const Command compare_command;
extern const Command rules_command;
extern const Command run_command;
extern const Command check_command;
extern const Command audit_command;
extern const Command sweep_command;
extern const Command reduce_command;
extern const Command hunt_command;
extern const Command generate_command;
extern const Command update_checks_command;
extern const Command encode_command;
extern const Command new_test_command;

// Reads a call's words as llc's options. If `remarks` is NULL, -pass-remarks-missed is ignored.
bool llc_parse(Call *call, Pipeline *pipeline, regex_t *remarks);
