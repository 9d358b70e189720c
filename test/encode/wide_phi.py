#!/usr/bin/env python3
"""Prints a function in which each of COUNT blocks gives a value to one PHI."""

import sys

count = int(sys.argv[1])
print("---\nname: wide\nbody: |")
for i in range(count):
    print(f"  bb.{i}:\n    %{i}:vgpr_32 = V_MOV_B32_e32 {i % 64}, implicit $exec\n"
          f"    S_CBRANCH_SCC1 %bb.{count}, implicit undef $scc")
inputs = ", ".join(f"%{i}, %bb.{i}" for i in range(count))
print(f"  bb.{count}:\n    %{count}:vgpr_32 = PHI {inputs}\n    $vgpr0 = COPY %{count}\n...")
