# A project of its own, which ci/use-installed builds against each installation.
cmake_minimum_required(VERSION 3.16)
project(lengths C)

add_library(measure SHARED measure.c)
add_executable(length length.c)
target_link_libraries(length PRIVATE measure)

find_package(usbox-harness REQUIRED)
enable_testing()

# These share one suite, and may run at the same time.
set(program program=$<TARGET_FILE:length> libraries=$<TARGET_FILE_DIR:measure>)
usbox_add_suite(length suite.yaml JOBS 1 SET ${program})
usbox_add_suite(length/text suite.yaml JOBS 1 SET ${program} "word=a;b 'c' $(d) \"e\"" length=16)
usbox_add_suite(length/filtered suite.yaml JOBS 2 SET ${program} length=4 OPTIONS --filter runs $<$<BOOL:0>:--logs>)
usbox_add_suite(wrong suite.yaml JOBS 1 SET ${program} length=4)
set_tests_properties(wrong PROPERTIES WILL_FAIL TRUE)

usbox_add_suite(alone suite.yaml SET ${program})
