cmake_minimum_required(VERSION 3.25)
project(usbox-harness VERSION 0.1.0 LANGUAGES C CXX)

set(USBOX_SANITIZE "" CACHE STRING "Sanitizers for the harness and its tests, such as address,undefined or thread")
# Loading twenty shared libraries would be a third of a small run.
string(COMPARE EQUAL "${USBOX_SANITIZE}" "" unsanitized)
option(USBOX_STATIC "Link usbox-harness statically" ${unsanitized})
option(USBOX_WERROR "Treat compiler warnings as errors" OFF)
option(BUILD_TESTING "Build the tests and benchmarks" ON)
if(USBOX_STATIC AND USBOX_SANITIZE)
    message(FATAL_ERROR "A sanitized program cannot be static. Add -DUSBOX_STATIC=OFF, or leave out USBOX_SANITIZE.")
endif()

include(cmake/compiler.cmake)
include(cmake/libraries.cmake)

# Most of the time to compile a source would go to these headers. Each set is for the folders that nearly all include it.
set(common_headers cmake/precompiled.hpp)
set(value_headers harness/model/result.hpp harness/suite/suite.hpp harness/text/diagnostics.hpp)
set(sandbox_headers harness/launch/worker.hpp)
foreach(headers common_headers value_headers sandbox_headers)
    list(TRANSFORM ${headers} PREPEND ${PROJECT_SOURCE_DIR}/)
endforeach()
usbox_precompiled_header(precompiled_common ${common_headers})
usbox_precompiled_header(precompiled_values ${common_headers} ${value_headers})
usbox_precompiled_header(precompiled_sandbox ${common_headers} ${value_headers} ${sandbox_headers})

# One library for each folder, from every source file in it, with the header that `precompiled` names. A folder may
# include only the folders that it links, which ci/includes.py checks.
function(usbox_library name folder)
    file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp ${folder}/html/*.cpp)
    add_library(usbox_${name} STATIC ${sources})
    target_link_libraries(usbox_${name} PUBLIC usbox_sanitizers usbox_fmt ${ARGN})
    target_precompile_headers(usbox_${name} REUSE_FROM ${precompiled})
endfunction()

# Gives a library the text of a file, as a std::string_view named after it: a.yaml becomes usbox::a_yaml.
# The texts of any further files follow it.
function(usbox_embed target file)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file} ${ARGN})
    file(READ ${file} text)
    foreach(further ${ARGN})
        file(READ ${further} more)
        string(APPEND text "\n${more}")
    endforeach()
    cmake_path(GET file FILENAME name)
    string(MAKE_C_IDENTIFIER ${name} name)
    string(TOLOWER ${name} name)
    file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/embedded/${name}.cpp @ONLY CONTENT [[
#include <string_view>
namespace usbox {
extern const std::string_view @name@ = R"embedded(@text@)embedded";
}
]])
    target_sources(${target} PRIVATE ${PROJECT_BINARY_DIR}/embedded/${name}.cpp)
    set_source_files_properties(${PROJECT_BINARY_DIR}/embedded/${name}.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
endfunction()

set(precompiled precompiled_common)
usbox_library(os harness/os Threads::Threads)
usbox_library(text harness/text usbox_os usbox_re2 utf8proc)
usbox_library(model harness/model usbox_text gmp)
usbox_library(digest harness/digest usbox_model sodium)
usbox_library(compare harness/compare usbox_model nlohmann_json::nlohmann_json)
usbox_library(box harness/box usbox_model nettle)
usbox_library(supervisor harness/supervisor usbox_box)

set(precompiled precompiled_values)
usbox_library(suite harness/suite usbox_compare)
usbox_library(load harness/load usbox_suite yaml-cpp)
usbox_library(package harness/package usbox_load)
# Static, which takes only the formats that are used. The shared library would load libxml2 and ICU at
# every start.
usbox_library(intake harness/intake usbox_load usbox_digest :libarchive.a -Wl,--gc-sections nettle z bz2 lzma zstd lz4)

usbox_library(score harness/score usbox_suite)
usbox_library(course harness/course usbox_suite csv)
usbox_library(store harness/store usbox_course usbox_score nlohmann_json::nlohmann_json sqlite3)
usbox_library(reports reports usbox_model csv nlohmann_json::nlohmann_json pugixml)

set(precompiled precompiled_sandbox)
usbox_library(launch harness/launch usbox_supervisor usbox_suite usbox_digest)
usbox_library(build harness/build usbox_launch)
usbox_library(judge harness/judge usbox_build nlohmann_json::nlohmann_json pugixml)
usbox_library(runner harness/runner usbox_judge usbox_store)
usbox_library(workflow harness/workflow usbox_intake usbox_package usbox_runner usbox_reports)

file(GLOB cli_sources CONFIGURE_DEPENDS harness/cli/*.cpp)
add_executable(usbox-harness ${cli_sources})
target_compile_definitions(usbox-harness PRIVATE USBOX_VERSION="${PROJECT_VERSION}")
target_link_libraries(usbox-harness PRIVATE usbox_workflow CLI11::CLI11)
target_precompile_headers(usbox-harness REUSE_FROM precompiled_sandbox)
add_dependencies(usbox-harness usbox-box)
if(USBOX_STATIC)
    # SQLite can load extensions, but is never asked to.
    target_link_options(usbox-harness PRIVATE -static-pie -Wl,--wrap=dlopen,--defsym=__wrap_dlopen=abort)
endif()

include(harness/load/presets/presets.cmake)
usbox_embed(usbox_build harness/build/UsboxJavac.java)
usbox_embed(usbox_workflow harness/workflow/gradescope_run.sh)
usbox_embed(usbox_workflow harness/workflow/gradescope_setup.sh)
usbox_embed(usbox_workflow harness/workflow/student_run.sh)
foreach(file page.css report.css)
    usbox_embed(usbox_reports reports/html/${file})
endforeach()
set(scripts data typing tables address search highlight files failure tests review clusters promises grid editor marking student start)
list(TRANSFORM scripts REPLACE ".+" "reports/html/script/\\0.js")
usbox_embed(usbox_reports reports/html/report.js ${scripts})
foreach(file suite.yaml solution/sum.sh cases/large.in cases/large.ans cases/negative.in cases/negative.ans)
    usbox_embed(usbox_workflow suites/starter/${file})
endforeach()
file(GLOB starter_solutions CONFIGURE_DEPENDS suites/languages/solutions/*/[Ss]um.*)
foreach(file ${starter_solutions})
    usbox_embed(usbox_workflow ${file})
endforeach()
usbox_embed(usbox_workflow harness/load/suite.schema.json)

# Static and never sanitized: a program's peak memory starts at that of the process that spawns it.
file(GLOB helper_sources CONFIGURE_DEPENDS harness/box/helper/*.cpp harness/os/*.cpp)
add_executable(usbox-box ${helper_sources} harness/box/channel.cpp harness/box/template/library_bytes.c)
target_compile_options(usbox-box PRIVATE -ffunction-sections -fdata-sections)
target_link_libraries(usbox-box PRIVATE -static -Wl,--gc-sections seccomp)
add_subdirectory(harness/box/template)
add_dependencies(usbox-box usbox-template)
set(template_library ${PROJECT_BINARY_DIR}/embedded/libusbox-template.so)
set_source_files_properties(harness/box/template/library_bytes.c PROPERTIES
    OBJECT_DEPENDS ${template_library} COMPILE_DEFINITIONS USBOX_TEMPLATE_LIBRARY="${template_library}")

add_subdirectory(targets)
add_subdirectory(packaging)
if(BUILD_TESTING)
    enable_testing()
    add_subdirectory(tests)
endif()
