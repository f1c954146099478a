# Other projects' libraries, where a static program needs more than their names.

find_package(Threads REQUIRED)
find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

find_package(fmt REQUIRED)
if(USBOX_STATIC)
    add_library(usbox_fmt STATIC cmake/fmt.cpp)
    target_include_directories(usbox_fmt SYSTEM PUBLIC $<TARGET_PROPERTY:fmt::fmt,INTERFACE_INCLUDE_DIRECTORIES>)
    # A function that is inlined into all its callers must still be there for the other sources. GCC can keep those
    # that are declared inline, and inline no others. Clang can only inline none, which makes formatting slower.
    if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
        target_compile_options(usbox_fmt PRIVATE -fkeep-inline-functions -fno-inline-functions
            -fno-inline-small-functions -fno-inline-functions-called-once -fno-ipa-sra -ffunction-sections)
    else()
        # Nor may it merge the forms of a destructor.
        target_compile_options(usbox_fmt PRIVATE -fno-inline -Xclang -mno-constructor-aliases)
    endif()
else()
    add_library(usbox_fmt INTERFACE)
    target_link_libraries(usbox_fmt INTERFACE fmt::fmt)
endif()

# A recent RE2 is built on some sixty libraries of Abseil.
find_package(PkgConfig REQUIRED)
pkg_check_modules(RE2 REQUIRED re2)
add_library(usbox_re2 INTERFACE)
if(USBOX_STATIC)
    target_link_libraries(usbox_re2 INTERFACE ${RE2_STATIC_LIBRARIES})
else()
    target_link_libraries(usbox_re2 INTERFACE re2)
endif()
