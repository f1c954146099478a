// Preloaded into Python, this library takes the place of its `main`. layout.hpp says how it is started.

#include "harness/box/template/fork_server.hpp"

#include <cstdlib>
#include <cstring>
#include <exception>
#include <new>

#include <dlfcn.h>
#include <malloc.h>
#include <unistd.h>

namespace {

using Main = int(int, char**, char**);

// The harness learns of a failure when the channel closes, and starts the program cold.
int template_main(int count, char** arguments, char** /*environment*/) {
    try {
        usbox::warm::serve({arguments, static_cast<std::size_t>(count)});
    } catch (const std::exception&) {
        ::_exit(1);
    }
    ::_exit(0);
}

} // namespace

// NOLINTNEXTLINE(readability-identifier-naming, *-reserved-identifier, cert-dcl*)
extern "C" int __libc_start_main(Main* /*pythons_own*/, int count, char** arguments, void* initialise,
                                 void* finalise, void* finalise_libraries, void* stack_end) {
    auto* const real =
        reinterpret_cast<decltype(__libc_start_main)*>(::dlsym(RTLD_NEXT, "__libc_start_main"));
    return real(template_main, count, arguments, initialise, finalise, finalise_libraries, stack_end);
}

// What this library frees is wiped, so that no message about one run is left for the next to find. These are
// not exported, and so serve no other library. NOLINTBEGIN(*-no-malloc, *-owning-memory)
void* operator new(std::size_t size) {
    void* memory = std::malloc(size);
    if (memory == nullptr) {
        throw std::bad_alloc();
    }
    return memory;
}

void operator delete(void* memory) noexcept {
    if (memory != nullptr) {
        ::explicit_bzero(memory, ::malloc_usable_size(memory));
    }
    std::free(memory);
}

void operator delete(void* memory, std::size_t /*size*/) noexcept {
    operator delete(memory);
}
// NOLINTEND(*-no-malloc, *-owning-memory)
