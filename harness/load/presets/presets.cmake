# yaml-cpp would take milliseconds of every start to parse the presets, so the build parses them instead.
file(GLOB yaml_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/harness/load/yaml*.cpp)
add_executable(usbox-flatten ${CMAKE_CURRENT_LIST_DIR}/flatten.cpp ${yaml_sources})
target_link_libraries(usbox-flatten PRIVATE usbox_text yaml-cpp)
target_precompile_headers(usbox-flatten REUSE_FROM precompiled_common)

set(presets_yaml ${PROJECT_SOURCE_DIR}/harness/load/languages.yaml)
set(presets_cpp ${PROJECT_BINARY_DIR}/flat_languages.cpp)
add_custom_command(OUTPUT ${presets_cpp} DEPENDS usbox-flatten ${presets_yaml}
                   COMMAND usbox-flatten ${presets_yaml} languages_yaml ${presets_cpp})
target_sources(usbox_load PRIVATE ${presets_cpp})
set_source_files_properties(${presets_cpp} PROPERTIES SKIP_PRECOMPILE_HEADERS ON)

foreach(file usbox_call.py usbox_call.cjs usbox_call.h usbox_call.hpp usbox_reply.h UsboxCall.java)
    usbox_embed(usbox_load harness/load/presets/calls/${file})
endforeach()
