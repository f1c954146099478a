add_executable(usbox-bench main.cpp baseline.cpp cases.cpp classes.cpp comparison.cpp soak.cpp support.cpp timing.cpp)
target_link_libraries(usbox-bench PRIVATE usbox_model usbox_os nlohmann_json::nlohmann_json)
add_dependencies(usbox-bench usbox-harness add act)
