find_library(YAML_LIBRARY libyaml.a REQUIRED)
add_layer(mir USES ${YAML_LIBRARY} m)

# The evaluator's loops need the vectorizer, in every kind of build.
set_source_files_properties(meaning/term/compute.c meaning/proof/exhaust.c PROPERTIES
                            COMPILE_OPTIONS "-O3;-fno-math-errno;-fno-trapping-math")
