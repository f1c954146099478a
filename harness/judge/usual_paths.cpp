#include "harness/judge/usual_paths.hpp"

#include "harness/compare/replacements.hpp"
#include "harness/text/search.hpp"

#include <utility>

namespace usbox {
namespace {

const protocol::ScratchPaths& usual_paths() {
    static const protocol::ScratchPaths paths = protocol::scratch_paths(Isolation::namespaces, {});
    return paths;
}

} // namespace

UsualPaths::UsualPaths(const Executor& executor) {
    std::string work = executor.working_path();
    if (work == usual_paths().work) {
        return;
    }
    Bindings bindings;
    executor.bind(Side::program, bindings, {});
    own_ = {.work = std::move(work), .temporary = Template(Slot::tmp).fill(bindings)};
}

std::string_view UsualPaths::put_in(std::string_view text) {
    for (const auto folder : {&protocol::ScratchPaths::work, &protocol::ScratchPaths::temporary}) {
        const std::string& own = own_.*folder;
        if (!own.empty() && find_text(text, own)) {
            text = texts_.emplace_back(with_each_replaced(text, own, usual_paths().*folder));
        }
    }
    return text;
}

} // namespace usbox
