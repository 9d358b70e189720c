find_library(YAML_LIBRARY libyaml.a REQUIRED)
add_layer(mir USES ${YAML_LIBRARY} m)
