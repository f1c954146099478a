# Small programs that behave and misbehave. Each is harmless, and ends by itself, with no sandbox around it.
file(GLOB sources CONFIGURE_DEPENDS *.c)
foreach(source IN LISTS sources)
    cmake_path(GET source STEM name)
    add_executable(${name} ${source})
    target_compile_definitions(${name} PRIVATE _GNU_SOURCE)
    target_link_libraries(${name} PRIVATE Threads::Threads)
endforeach()
target_link_options(add PRIVATE -static)
