include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

# usbox-harness looks for usbox-box beside its real file, so both lie out of the way, with a link on the PATH.
set(programs ${CMAKE_INSTALL_LIBEXECDIR}/usbox-harness)
set(data ${CMAKE_INSTALL_DATADIR}/usbox-harness)
get_property(targets DIRECTORY ${PROJECT_SOURCE_DIR}/targets PROPERTY BUILDSYSTEM_TARGETS)
list(REMOVE_ITEM targets usbox-targets)
install(TARGETS usbox-harness EXPORT usbox-harness-targets DESTINATION ${programs})
install(TARGETS usbox-box ${targets} DESTINATION ${programs})

cmake_path(RELATIVE_PATH programs BASE_DIRECTORY ${CMAKE_INSTALL_BINDIR} OUTPUT_VARIABLE from_bin)
file(CREATE_LINK ${from_bin}/usbox-harness ${CMAKE_CURRENT_BINARY_DIR}/usbox-harness SYMBOLIC)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/usbox-harness TYPE BIN)
install(PROGRAMS ${PROJECT_SOURCE_DIR}/slurm/usbox-slurm TYPE BIN)

# Two of the examples run the target programs, which they find in ../build.
cmake_path(RELATIVE_PATH programs BASE_DIRECTORY ${data} OUTPUT_VARIABLE from_data)
file(CREATE_LINK ${from_data} ${CMAKE_CURRENT_BINARY_DIR}/build SYMBOLIC)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/build ${PROJECT_SOURCE_DIR}/harness/load/suite.schema.json DESTINATION ${data})
install(DIRECTORY ${PROJECT_SOURCE_DIR}/suites DESTINATION ${data} PATTERN .clang-tidy EXCLUDE PATTERN usbox-out EXCLUDE)

set(package ${CMAKE_INSTALL_DATADIR}/cmake/usbox-harness)
write_basic_package_version_file(usbox-harness-config-version.cmake COMPATIBILITY SameMajorVersion ARCH_INDEPENDENT)
install(EXPORT usbox-harness-targets NAMESPACE usbox-harness:: DESTINATION ${package})
install(FILES usbox-harness-config.cmake ${CMAKE_CURRENT_BINARY_DIR}/usbox-harness-config-version.cmake
        DESTINATION ${package})

install(FILES ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/CHANGELOG.md TYPE DOC)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs TYPE DOC)
cmake_path(RELATIVE_PATH data BASE_DIRECTORY ${CMAKE_INSTALL_DOCDIR} OUTPUT_VARIABLE from_docs)
file(CREATE_LINK ${from_docs}/suites ${CMAKE_CURRENT_BINARY_DIR}/suites SYMBOLIC)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/suites TYPE DOC)
install(SCRIPT install_linked_files.cmake)
install(CODE "usbox_install_linked_files([[${PROJECT_SOURCE_DIR}]] [[${CMAKE_INSTALL_DOCDIR}]])")

install(FILES usbox-harness.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES completion.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME usbox-harness)
install(FILES completion.zsh DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/vendor-completions RENAME _usbox-harness)
install(FILES completion.fish DESTINATION ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d RENAME usbox-harness.fish)

set(CPACK_GENERATOR DEB)
# An archive is for hosts whose libraries are unknown.
if(USBOX_STATIC)
    list(APPEND CPACK_GENERATOR TGZ)
endif()
set(CPACK_SYSTEM_NAME linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The usbox-harness project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "sandboxed test harness for graders")
set(CPACK_PACKAGE_DESCRIPTION "Runs programs under limits in a Linux sandbox, judges what they do, and grades\nwhole classes.")
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "g++, make, python3")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "default-jdk-headless, nodejs, python3-pytest, rustc")
include(CPack)
