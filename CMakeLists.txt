cmake_minimum_required(VERSION 3.25)
project(usbox-harness VERSION 0.1.0 LANGUAGES C CXX)

set(USBOX_SANITIZE "" CACHE STRING "Sanitizers for the harness and its tests, such as address,undefined or thread")
option(USBOX_WERROR "Treat compiler warnings as errors" OFF)
option(BUILD_TESTING "Build the tests and benchmarks" ON)

if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2")
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# Designated initializers leave out the members that keep their defaults.
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-missing-field-initializers)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
    add_compile_options(-Wno-restrict) # It misfires inside std::string.
endif()
if(USBOX_WERROR)
    add_compile_options(-Werror)
endif()
include_directories(${PROJECT_SOURCE_DIR})

find_package(Threads REQUIRED)
find_package(fmt REQUIRED)
find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

# Loading twenty shared libraries would be a third of a small run.
include(CMakeDependentOption)
cmake_dependent_option(USBOX_STATIC "Link usbox-harness statically" ON "NOT USBOX_SANITIZE;fmt_VERSION_MAJOR EQUAL 9" OFF)

# Everything links this but usbox-box and the programs that run inside it.
add_library(usbox_sanitizers INTERFACE)
if(USBOX_SANITIZE)
    target_compile_options(usbox_sanitizers INTERFACE
        -fsanitize=${USBOX_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer -g1 -O1)
    target_compile_definitions(usbox_sanitizers INTERFACE _GLIBCXX_ASSERTIONS)
    target_link_options(usbox_sanitizers INTERFACE -fsanitize=${USBOX_SANITIZE})
endif()

# One library for each folder, from every source file in it, so that the linker holds the direction of
# dependence.
function(usbox_library name folder)
    file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp ${folder}/html/*.cpp)
    add_library(usbox_${name} STATIC ${sources})
    target_link_libraries(usbox_${name} PUBLIC usbox_sanitizers ${ARGN})
endfunction()

# Gives a library the text of a file, as a std::string_view named after it: a.yaml becomes usbox::a_yaml.
function(usbox_embed target file)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
    file(READ ${file} text)
    cmake_path(GET file FILENAME name)
    string(MAKE_C_IDENTIFIER ${name} name)
    file(CONFIGURE OUTPUT embedded/${name}.cpp @ONLY CONTENT [[
#include <string_view>
namespace usbox {
extern const std::string_view @name@ = R"embedded(@text@)embedded";
}
]])
    target_sources(${target} PRIVATE ${PROJECT_BINARY_DIR}/embedded/${name}.cpp)
endfunction()

usbox_library(os harness/os Threads::Threads)
usbox_library(text harness/text usbox_os re2 utf8proc)
usbox_library(model harness/model usbox_text gmp)
usbox_library(digest harness/digest usbox_model sodium)
usbox_library(compare harness/compare usbox_model)
usbox_library(suite harness/suite usbox_compare)
usbox_library(box harness/box usbox_model)
usbox_library(supervisor harness/supervisor usbox_box)

usbox_library(load harness/load usbox_suite yaml yaml-cpp)
usbox_library(package harness/package usbox_load)
# Static, which takes only the formats that are used. The shared library would load libxml2 and ICU at
# every start.
usbox_library(intake harness/intake usbox_suite usbox_digest :libarchive.a -Wl,--gc-sections nettle z bz2 lzma zstd lz4)

usbox_library(launch harness/launch usbox_supervisor usbox_suite usbox_digest)
usbox_library(build harness/build usbox_launch)
usbox_library(judge harness/judge usbox_build pugixml)
usbox_library(runner harness/runner usbox_judge usbox_store)

usbox_library(score harness/score usbox_suite)
usbox_library(course harness/course usbox_score csv)
usbox_library(store harness/store usbox_course nlohmann_json::nlohmann_json sqlite3)
usbox_library(reports reports usbox_model csv nlohmann_json::nlohmann_json pugixml)
usbox_library(workflow harness/workflow usbox_intake usbox_package usbox_runner usbox_reports)

file(GLOB cli_sources CONFIGURE_DEPENDS harness/cli/*.cpp)
add_executable(usbox-harness ${cli_sources})
target_compile_definitions(usbox-harness PRIVATE USBOX_VERSION="${PROJECT_VERSION}")
target_link_libraries(usbox-harness PRIVATE usbox_workflow CLI11::CLI11)
add_dependencies(usbox-harness usbox-box)
if(USBOX_STATIC)
    set_source_files_properties(harness/text/fmt.cpp PROPERTIES COMPILE_DEFINITIONS USBOX_OWN_FMT)
    # SQLite can load extensions, but is never asked to.
    target_link_options(usbox-harness PRIVATE -static-pie -Wl,--wrap=dlopen,--defsym=__wrap_dlopen=abort)
else()
    target_link_libraries(usbox_text PUBLIC fmt::fmt)
endif()

usbox_embed(usbox_load harness/load/languages.yaml)
usbox_embed(usbox_workflow harness/workflow/gradescope_run.sh)
usbox_embed(usbox_workflow harness/workflow/gradescope_setup.sh)
foreach(file page.css report.css report.js)
    usbox_embed(usbox_reports reports/html/${file})
endforeach()
foreach(file suite.yaml solution/sum.sh cases/large.in cases/large.ans cases/negative.in cases/negative.ans)
    usbox_embed(usbox_workflow suites/starter/${file})
endforeach()
usbox_embed(usbox_workflow harness/load/suite.schema.json)

# Static and never sanitized: a program's peak memory starts at that of the process that spawns it.
file(GLOB helper_sources CONFIGURE_DEPENDS harness/box/helper/*.cpp harness/os/*.cpp)
add_executable(usbox-box ${helper_sources} harness/box/channel.cpp)
target_compile_options(usbox-box PRIVATE -ffunction-sections -fdata-sections)
target_link_libraries(usbox-box PRIVATE -static -Wl,--gc-sections seccomp)

add_subdirectory(targets)
add_subdirectory(packaging)
if(BUILD_TESTING)
    enable_testing()
    add_subdirectory(tests)
endif()
