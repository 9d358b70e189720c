# What `cmake --install` and the Debian package hold.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)
set(here ${CMAKE_CURRENT_BINARY_DIR})

add_custom_command(OUTPUT mirlab.1 mirlab.bash DEPENDS mirlab
                   COMMAND mirlab --manual > mirlab.1
                   COMMAND mirlab --bash-completion > mirlab.bash)
add_custom_target(manual ALL DEPENDS mirlab.1 mirlab.bash)

function(install_link name target folder)
  file(MAKE_DIRECTORY ${here}/${folder})
  file(CREATE_LINK ${target} ${here}/${folder}/${name} SYMBOLIC)
  install(FILES ${here}/${folder}/${name} DESTINATION ${folder})
endfunction()

set(completions ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(TARGETS mirlab)
install(FILES ${here}/mirlab.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${here}/mirlab.bash DESTINATION ${completions} RENAME mirlab)
install_link(mirlab-llc mirlab ${CMAKE_INSTALL_BINDIR})
install_link(mirlab-llc.1 mirlab.1 ${CMAKE_INSTALL_MANDIR}/man1)
install_link(mirlab-llc mirlab ${completions})
install(FILES ${PROJECT_SOURCE_DIR}/README.md TYPE DOC)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs TYPE DOC)

add_library(library SHARED ../api/mirlab.c)
target_link_libraries(library PRIVATE commands)
target_link_options(library PRIVATE LINKER:--exclude-libs,ALL)
target_include_directories(library INTERFACE $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
set_target_properties(library PROPERTIES OUTPUT_NAME mirlab EXPORT_NAME mirlab
                      VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
install(TARGETS library EXPORT mirlab-config)
install(FILES ../api/mirlab.h TYPE INCLUDE)

set(package ${CMAKE_INSTALL_LIBDIR}/cmake/mirlab)
write_basic_package_version_file(mirlab-config-version.cmake COMPATIBILITY SameMinorVersion)
install(EXPORT mirlab-config NAMESPACE mirlab:: DESTINATION ${package})
install(FILES ${here}/mirlab-config-version.cmake DESTINATION ${package})

# The file finds the prefix from where it lies, so that an install can be moved.
file(RELATIVE_PATH to_headers ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(mirlab.pc.in mirlab.pc @ONLY)
install(FILES ${here}/mirlab.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The mirlab maintainers")
set(CPACK_PACKAGE_DESCRIPTION
    "It reads LLVM's MIR and gives the answers of llc 22, from rules that are plain text.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
include(CPack)
