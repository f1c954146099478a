#include "harness/cli/gradescope_file.hpp"

#include "harness/cli/output_folder.hpp"
#include "harness/os/file.hpp"
#include "reports/json.hpp"

namespace usbox {

GradescopeFile::GradescopeFile(std::filesystem::path path, const Suite& suite)
    : path_(std::move(path)), suite_(suite), results_(suite.tests.size()) {
    require_writable(path_);
    write_progress();
}

void GradescopeFile::operator()(const Event& event) {
    // Each write takes as long as there are tests, so very many are written in batches.
    constexpr std::size_t most_writes = 500;
    if (const auto* test = std::get_if<TestFinished>(&event)) {
        results_[test->test].assign(test->results.begin(), test->results.end());
        if (++finished_ % (results_.size() / most_writes + 1) == 0) {
            write_progress();
        }
    } else if (const auto* finished = std::get_if<SuiteFinished>(&event)) {
        write(finished->report.sheets.front());
    }
}

void GradescopeFile::give_up(const std::string& reason) const {
    Sheet sheet{.reviews = {reason}};
    fill_sheet(suite_, ResultsByTest(results_.size()),
               {.status = Status::error, .verdict = Verdict::harness_error}, sheet);
    write(sheet);
}

void GradescopeFile::write(const Sheet& sheet) const {
    os::replace_file(path_, gradescope_json(feedback_for(suite_.name, sheet, sheet)));
}

void GradescopeFile::write_progress() const {
    Sheet sheet;
    fill_sheet(suite_, results_, {.message = "did not finish in the time allowed"}, sheet);
    write(sheet);
}

} // namespace usbox
