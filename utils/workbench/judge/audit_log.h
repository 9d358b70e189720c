// Checks each dump of a function against the one before it.
#pragma once

#include "utils/inputs/dump.h"
#include "utils/workbench/judge/audit.h"

// The trial is of the function's first dump. The result lives in the worker's arena.
Audit audit_log(const Trial *trial, const DumpLog *log);
