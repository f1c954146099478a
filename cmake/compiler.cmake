# How every source is compiled: the standard, warnings, sanitizers, ccache and the precompiled header.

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
include_directories(${PROJECT_SOURCE_DIR})

# Designated initializers leave out the members that keep their defaults.
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-missing-field-initializers)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
    # These misfire inside std::string. ci/debian13 has a GCC in which they work.
    add_compile_options(-Wno-restrict -Wno-stringop-overflow -Wno-array-bounds)
endif()
if(USBOX_WERROR)
    add_compile_options(-Werror)
endif()

find_program(USBOX_CCACHE ccache)
if(USBOX_CCACHE AND NOT DEFINED CMAKE_CXX_COMPILER_LAUNCHER)
    # ccache needs this sloppiness to cache a source that uses a precompiled header. The other settings spare it
    # from preprocessing each source, and from reading the precompiled header for each.
    set(CMAKE_CXX_COMPILER_LAUNCHER
        env CCACHE_SLOPPINESS=pch_defines,time_macros CCACHE_DEPEND=1 CCACHE_INODECACHE=1 ${USBOX_CCACHE})
    # Clang would refuse a cached header once a file in it had a new time stamp.
    add_compile_options("$<$<COMPILE_LANG_AND_ID:CXX,Clang>:SHELL:-Xclang -fno-pch-timestamp>")
endif()

# Everything links this but usbox-box and the programs that run inside it.
add_library(usbox_sanitizers INTERFACE)
if(USBOX_SANITIZE)
    target_compile_options(usbox_sanitizers INTERFACE
        -fsanitize=${USBOX_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer -g1)
    target_compile_definitions(usbox_sanitizers INTERFACE _GLIBCXX_ASSERTIONS)
    target_link_options(usbox_sanitizers INTERFACE -fsanitize=${USBOX_SANITIZE})
endif()

# A target that only precompiles the given headers. Other targets with the same options take the result by
# target_precompile_headers(... REUSE_FROM name).
function(usbox_precompiled_header name)
    file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/empty.cpp CONTENT "")
    add_library(${name} OBJECT ${PROJECT_BINARY_DIR}/empty.cpp)
    target_link_libraries(${name} PRIVATE usbox_sanitizers usbox_fmt)
    target_precompile_headers(${name} PRIVATE ${ARGN})
endfunction()
