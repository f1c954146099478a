#pragma once

#include "harness/grading/scoring.hpp"
#include "harness/model/event.hpp"

namespace usbox {

// Keeps Gradescope's results file valid and current, so that the platform's timeout loses no finished test.
class GradescopeFile {
public:
    // Writes it at once, with no test finished.
    GradescopeFile(std::filesystem::path path, const Suite& suite);

    void operator()(const Event& event);
    // For when there will be no results.
    void give_up(const std::string& reason) const;

private:
    void write(const Sheet& sheet) const;
    void write_progress() const;

    std::filesystem::path path_;
    const Suite& suite_;
    ResultsByTest results_;
    std::size_t finished_ = 0;
};

} // namespace usbox
