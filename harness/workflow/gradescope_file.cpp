#include "harness/workflow/gradescope_file.hpp"

#include "harness/os/file.hpp"
#include "harness/score/sheet.hpp"
#include "harness/workflow/output_folder.hpp"
#include "reports/json.hpp"

namespace usbox {

GradescopeFile::GradescopeFile(std::filesystem::path path, const Suite& suite)
    : path_(std::move(path)), suite_(&suite), results_(suite.tests.size()) {
    require_writable(path_);
    write_progress();
}

void GradescopeFile::on_event(const Event& event) {
    const auto* test = std::get_if<TestFinished>(&event);
    if (test == nullptr) {
        return;
    }
    results_[test->test].assign(test->results.begin(), test->results.end());
    ++finished_;
    // Each write takes as long as there are tests, so very many are written in batches.
    constexpr std::size_t most_writes = 500;
    const std::size_t batch_size = results_.size() / most_writes + 1;
    if (finished_ % batch_size == 0) {
        write_progress();
    }
}

void GradescopeFile::write(const Sheet& sheet) const {
    os::replace_file(path_, gradescope_json(feedback_for(suite_->name, sheet, sheet)));
}

void GradescopeFile::give_up(const std::string& reason) const {
    Evidence evidence = unjudged_evidence(*suite_, {}, reason);
    evidence.findings.hold(Finding::Kind::suite, reason);
    write(make_sheet(suite_->rubric, std::move(evidence)));
}

void GradescopeFile::write_progress() const {
    const TestEvidence unfinished{.message = "did not finish in the time allowed"};
    write(make_sheet(suite_->rubric, collect_evidence(*suite_, {}, results_, unfinished)));
}

} // namespace usbox
