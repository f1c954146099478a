# The library that makes a template of Python. usbox-box carries it, so it is not installed.

# Every warm run passes through it, and it leaves its code in each, so no type of build changes it.
string(TOUPPER ${CMAKE_BUILD_TYPE} build_type)
set(CMAKE_CXX_FLAGS_${build_type} -O2)
set(CMAKE_CXX_FLAGS "")

set(box ${PROJECT_SOURCE_DIR}/harness/box)
file(GLOB own_sources CONFIGURE_DEPENDS *.cpp)
set(os_sources directory.cpp fd.cpp file.cpp process.cpp process_tree.cpp)
list(TRANSFORM os_sources PREPEND ${PROJECT_SOURCE_DIR}/harness/os/)
add_library(usbox-template MODULE
            ${own_sources} ${os_sources} ${box}/channel.cpp ${box}/helper/family.cpp ${box}/helper/ipc.cpp)
usbox_embed(usbox-template ${CMAKE_CURRENT_SOURCE_DIR}/warm_start.py)
usbox_embed(usbox-template ${PROJECT_SOURCE_DIR}/harness/load/presets/calls/usbox_call.py)
target_compile_options(usbox-template PRIVATE -ffunction-sections -fdata-sections)
target_link_options(usbox-template PRIVATE -static-libstdc++ -static-libgcc -s
                    LINKER:--gc-sections,--as-needed,-z,now,--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
set_target_properties(usbox-template PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/embedded)
