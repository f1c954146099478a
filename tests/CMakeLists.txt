find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
include(GoogleTest)

add_library(usbox_test_support STATIC workspace.cpp)
target_link_libraries(usbox_test_support PUBLIC usbox_os GTest::gmock_main)

function(usbox_tests name)
    file(GLOB sources CONFIGURE_DEPENDS ${name}/*.cpp)
    add_executable(usbox-${name}-tests ${sources})
    # The tests' own speed matters less than the time to build them.
    target_compile_options(usbox-${name}-tests PRIVATE -O0)
    target_precompile_headers(usbox-${name}-tests PRIVATE ${common_headers} <gmock/gmock.h> <nlohmann/json.hpp>)
    target_link_libraries(usbox-${name}-tests PRIVATE usbox_test_support ${ARGN})
    gtest_discover_tests(usbox-${name}-tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES
                         PROPERTIES LABELS ${name} TIMEOUT 300)
endfunction()

usbox_tests(unit usbox_workflow rapidcheck)
target_precompile_headers(usbox-unit-tests PRIVATE <rapidcheck.h> ${value_headers})
target_compile_definitions(usbox-unit-tests PRIVATE USBOX_STORED="${CMAKE_CURRENT_SOURCE_DIR}/stored"
                           USBOX_SCHEMA="${PROJECT_SOURCE_DIR}/harness/load/suite.schema.json")
usbox_tests(e2e usbox_model usbox_re2 nlohmann_json::nlohmann_json pugixml)
target_precompile_headers(usbox-e2e-tests PRIVATE e2e/harness.hpp)

# The tests find all that they need beside themselves, so they can be copied to another host.
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/suites ${PROJECT_BINARY_DIR}/suites SYMBOLIC)
add_executable(restrict tools/restrict.cpp)
target_link_libraries(restrict PRIVATE seccomp)
add_dependencies(usbox-e2e-tests usbox-harness restrict usbox-targets)

# Debian's Python, which has Debian's modules.
find_program(USBOX_PYTEST pytest-3)
foreach(name action container_script docs feedback_page marking_page pages schema)
    add_test(NAME python.${name} COMMAND ${USBOX_PYTEST} -q -rs -p no:cacheprovider
             ${CMAKE_CURRENT_SOURCE_DIR}/python/test_${name}.py)
    set_tests_properties(python.${name} PROPERTIES DISABLED $<NOT:$<BOOL:${USBOX_PYTEST}>> TIMEOUT 300
        SKIP_REGULAR_EXPRESSION "\n[0-9]+ skipped"
        ENVIRONMENT "USBOX_HARNESS=$<TARGET_FILE:usbox-harness>;PYTHONDONTWRITEBYTECODE=1")
endforeach()

add_subdirectory(bench)
add_subdirectory(fuzz)
