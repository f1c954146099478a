#pragma once

#include "harness/model/event.hpp"
#include "harness/runner/evidence.hpp"

namespace usbox {

// Keeps Gradescope's results file valid and current, so that a harness that is killed loses no finished test.
class GradescopeFile {
public:
    // Writes it at once, with no test finished.
    GradescopeFile(std::filesystem::path path, const Suite& suite);

    // Goes on with the same suite, now calibrated.
    void use(const Suite& calibrated) { suite_ = &calibrated; }
    void on_event(const Event& event);
    void write(const Sheet& sheet) const;
    // For when there will be no results.
    void give_up(const std::string& reason) const;

private:
    void write_progress() const;

    std::filesystem::path path_;
    const Suite* suite_;
    ResultsByTest results_;
    std::size_t finished_ = 0;
};

} // namespace usbox
