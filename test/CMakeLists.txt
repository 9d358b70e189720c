# Each C file in unit/ is a program that exits 0 if all its checks hold.
file(GLOB unit_tests CONFIGURE_DEPENDS unit/*.c)
foreach(source ${unit_tests})
  get_filename_component(name ${source} NAME_WE)
  add_executable(test_${name} ${source})
  target_link_libraries(test_${name} amdgpu)
  set_target_properties(test_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  add_test(NAME unit/${name} COMMAND test_${name})
endforeach()

target_sources(test_api PRIVATE ../utils/api/mirlab.c)
target_link_libraries(test_api commands)

set(mirlab ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/mirlab)
add_test(NAME lit COMMAND lit-22 -sv --param build=${PROJECT_BINARY_DIR} ${CMAKE_CURRENT_SOURCE_DIR})

function(add_differential_test name)
  add_test(NAME differential/${name}
           COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/differential/compare.py --mirlab ${mirlab}
                   --show 1 ${ARGN})
endfunction()
add_differential_test(legalizer)
add_differential_test(selector --passes legalizer,regbankselect,instruction-select --successes-only
                      --count 200)
add_differential_test(patterns --passes legalizer,regbankselect,instruction-select --successes-only
                      --kind patterns --gpus fiji,gfx900,gfx1100 --at-least 99)
add_differential_test(stuck --passes legalizer,regbankselect,instruction-select --kind patterns --stuck
                      --exact --gpus tahiti --count 100)
add_test(NAME differential/verifier
         COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/differential/mutants.py --mirlab ${mirlab}
                 $<$<BOOL:${MIRLAB_SANITIZE}>:--count=100> COMMAND_EXPAND_LISTS)

add_differential_test(combiner --passes amdgpu-prelegalizer-combiner --kind idioms --gpus gfx900 --count 1000
                      --at-least 99.8)
add_differential_test(pipeline --passes all --kind idioms --gpus fiji,gfx1030 --count 300)
add_differential_test(localizer --passes localizer --kind graphs --gpus gfx900 --count 200)
add_differential_test(uniformity --passes amdgpu-regbankselect --kind graphs --gpus gfx1030)
# Merges may differ in a cycle with several entries; see docs/differences.md.
add_differential_test(lane-masks --passes amdgpu-global-isel-divergence-lowering --kind graphs
                      --gpus gfx1030 --at-least 99)
# The other two judge the net, not the code, so sanitizers have nothing to add to them.
set(rule_tests net)
if(NOT MIRLAB_SANITIZE)
  list(APPEND rule_tests coverage swaps)
endif()
foreach(name ${rule_tests})
  add_test(NAME rules/${name} COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/rules/${name}.py --mirlab ${mirlab})
endforeach()

# Under the sanitizers, three GPUs reach all the code.
add_executable(encode_rows encode/rows.c)
target_link_libraries(encode_rows amdgpu)
set_target_properties(encode_rows PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
add_test(NAME encode/rows COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/encode/rows.py
                                  --rows $<TARGET_FILE:encode_rows> --mirlab ${mirlab}
                                  "$<$<BOOL:${MIRLAB_SANITIZE}>:tahiti;gfx942;gfx1200>" COMMAND_EXPAND_LISTS)
add_test(NAME encode/finished COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/encode/finished.py
                                      --mirlab ${mirlab})

add_executable(worst_error EXCLUDE_FROM_ALL bench/worst_error.c)
target_link_libraries(worst_error commands)

add_executable(meaning_cases meaning/cases.c)
target_link_libraries(meaning_cases amdgpu)
foreach(gpu gfx950 gfx1100)
  add_test(NAME meaning/${gpu} COMMAND meaning_cases ${gpu} ${CMAKE_CURRENT_SOURCE_DIR}/meaning/Inputs/${gpu}.tsv)
endforeach()

if(MIRLAB_FUZZ)
  add_subdirectory(fuzz)
endif()
