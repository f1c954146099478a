#include "harness/runner/submitted_sources.hpp"

#include "harness/os/file.hpp"
#include "harness/suite/call_driver.hpp"

#include <algorithm>

namespace usbox {
namespace {

constexpr std::size_t most_of_a_source = std::size_t{256} << 10;

bool is_submitted(const Placement& file, const Program& program, const Entry& entry) {
    const auto holds_it = [&](const std::vector<Placement>& files) {
        return std::ranges::count(files, file.source, &Placement::source) > 0;
    };
    const bool is_the_suites =
        program.wanted.empty() || holds_it(program.files) || holds_it(program.sources) ||
        std::ranges::any_of(program.included,
                            [&](const auto& included) { return holds_it(included.second); });
    const bool is_replaced = std::ranges::count(entry.files, file.name, &Placement::name) > 0;
    return !is_the_suites && !is_replaced;
}

bool is_source(const Placement& file, std::span<const Language> languages) {
    const std::string extension = file.name.extension();
    return any_language_lists(languages, &Language::extensions, extension) ||
           any_language_lists(languages, &Language::headers, extension);
}

bool is_of_a_driver(const Placement& file, const Build& build) {
    if (build.first_calls.empty() || build.recipe.language == nullptr) {
        return false;
    }
    const CallDriver& driver = *build.recipe.language->calls;
    return file.name == driver.main ||
           std::ranges::count(driver.files, file.name.native(), &CallDriver::File::name) > 0;
}

} // namespace

SubmittedSources::SubmittedSources(const Plan& plan) {
    for (const Build* build : plan.builds) {
        for (const Placement& file : build->recipe.files) {
            const bool is_known = std::ranges::count(files_, file.name.native(), &ProgramFile::name) > 0;
            if (is_known || file.kind == Placement::Kind::folder || !is_source(file, plan.suite.languages)) {
                continue;
            }
            ProgramFile& added = files_.emplace_back(ProgramFile{.name = file.name});
            if (is_submitted(file, *build->recipe.program, plan.entry) && !is_of_a_driver(file, *build)) {
                added.is_own = true;
                added.text =
                    texts_.emplace_back(os::read_all(os::open(file.source, O_RDONLY), most_of_a_source));
            }
        }
    }
}

} // namespace usbox
