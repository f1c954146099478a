file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(usbox-bench ${sources})
target_link_libraries(usbox-bench PRIVATE usbox_os usbox_reports)
add_dependencies(usbox-bench usbox-harness add act)
