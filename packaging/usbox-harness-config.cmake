# What find_package(usbox-harness) reads. It defines the target usbox-harness::usbox-harness, and this function:
#
# usbox_add_suite(<test name> <suite file> [JOBS <count>] [SET <name>=<value>...] [OPTIONS <option>...])
#
# The values of SET and OPTIONS may hold generator expressions. docs/cmake.md has the rest.

if(CMAKE_VERSION VERSION_LESS 3.16)
    set(${CMAKE_FIND_PACKAGE_NAME}_FOUND FALSE)
    set(${CMAKE_FIND_PACKAGE_NAME}_NOT_FOUND_MESSAGE "usbox-harness needs CMake 3.16 or later")
    return()
endif()
cmake_policy(VERSION 3.16...3.25)
include("${CMAKE_CURRENT_LIST_DIR}/usbox-harness-targets.cmake")

# The function may be called in a folder that does not see the imported target.
get_target_property(_usbox_program usbox-harness::usbox-harness LOCATION)
set_property(GLOBAL PROPERTY USBOX_HARNESS_PROGRAM "${_usbox_program}")
unset(_usbox_program)

function(usbox_add_suite name suite)
    cmake_parse_arguments(PARSE_ARGV 2 given "" JOBS "SET;OPTIONS")
    if(DEFINED given_UNPARSED_ARGUMENTS)
        message(FATAL_ERROR "usbox_add_suite(${name}): expected JOBS, SET or OPTIONS before ${given_UNPARSED_ARGUMENTS}")
    endif()
    if(JOBS IN_LIST given_KEYWORDS_MISSING_VALUES OR (DEFINED given_JOBS AND NOT given_JOBS MATCHES "^[1-9][0-9]*$"))
        message(FATAL_ERROR "usbox_add_suite(${name}): JOBS needs a count of 1 or more")
    endif()

    # Two harnesses cannot share an output folder, so each test and each configuration has its own.
    string(REPLACE "%" "%25" folder "${name}")
    string(REPLACE "/" "%2F" folder "${folder}")
    string(REGEX REPLACE "^\\." "%2E" folder "${folder}")
    get_property(is_multi_config GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
    if(is_multi_config)
        string(PREPEND folder "$<CONFIG>/")
    endif()
    set(options "--out=${CMAKE_CURRENT_BINARY_DIR}/usbox-out/${folder}")

    if(DEFINED given_JOBS)
        list(APPEND options "--jobs=${given_JOBS}")
        set(share PROCESSORS ${given_JOBS})
    else()
        # The harness takes every CPU that the host has when the test is run.
        set(share RUN_SERIAL TRUE)
    endif()

    # A bare semicolon would cut a value in two.
    foreach(variable IN LISTS given_SET)
        if(NOT variable MATCHES "^[^=]+=")
            message(FATAL_ERROR "usbox_add_suite(${name}): SET takes NAME=VALUE, not ${variable}")
        endif()
        string(REPLACE ";" "\\$<SEMICOLON>" variable "${variable}")
        list(APPEND options "--set=${variable}")
    endforeach()
    foreach(option IN LISTS given_OPTIONS)
        if(option MATCHES "^(-j[0-9]*|--jobs(=.*)?|--out(=.*)?)$")
            message(FATAL_ERROR "usbox_add_suite(${name}): ${option} is not for OPTIONS. JOBS sets the workers, and "
                                "the reports go to usbox-out/${folder} in the build folder")
        endif()
        string(REPLACE ";" "\\$<SEMICOLON>" option "${option}")
        list(APPEND options "${option}")
    endforeach()

    get_property(program GLOBAL PROPERTY USBOX_HARNESS_PROGRAM)
    # Expanding drops an option whose generator expression comes out empty.
    add_test(NAME "${name}" COMMAND "${program}" run "${suite}" ${options} COMMAND_EXPAND_LISTS
             WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
    set_tests_properties("${name}" PROPERTIES ${share} LABELS usbox)
endfunction()
