#include "harness/os/directory.hpp"
#include "harness/os/lease.hpp"
#include "tests/bench/benchmarks.hpp"

namespace usbox::bench {
namespace {

void dispatch(const Words& arguments) {
    const os::LeasedDirectory folder(fs::temp_directory_path(),
                                     [](const os::Fd& fd) { os::empty_directory(fd); });
    const std::string what = arguments.empty() ? "" : arguments[0];
    const auto count = [&](int otherwise) {
        return arguments.size() > 1 ? std::stoi(arguments[1]) : otherwise;
    };
    if (what == "soak") {
        soak(folder.path(), count(100'000),
             {arguments.begin() + std::min<std::ptrdiff_t>(2, std::ssize(arguments)), arguments.end()});
    } else if (what == "cases") {
        time_cases(folder.path(), count(2000));
    } else if (what == "class") {
        time_class(folder.path(), count(300));
    } else if (what == "stragglers") {
        time_stragglers(folder.path(), count(300));
    } else if (what == "compare") {
        time_comparison(folder.path(), count(9));
    } else if (what == "load") {
        run_under_load(folder.path(), count(200));
    } else if (what == "latency") {
        time_enforcement(folder.path(), count(21));
    } else {
        throw std::runtime_error("usage: usbox-bench cases|class|stragglers|compare|load|latency|soak "
                                 "[COUNT] [options for the harness, with soak]");
    }
}

} // namespace
} // namespace usbox::bench

int main(int argc, char** argv) try {
    usbox::bench::dispatch({argv + 1, argv + argc});
    return 0;
} catch (const std::exception& error) {
    std::ignore = std::fprintf(stderr, "usbox-bench: %s\n", error.what());
    return 1;
}
