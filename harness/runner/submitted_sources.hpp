#pragma once

#include "harness/compare/own_files.hpp"
#include "harness/judge/plan.hpp"

#include <deque>

namespace usbox {

// The files of a plan's programs, with the text of the sources that came from the submission.
class SubmittedSources {
public:
    // Throws std::system_error if one cannot be read.
    explicit SubmittedSources(const Plan& plan);
    SubmittedSources(const SubmittedSources&) = delete;
    SubmittedSources& operator=(const SubmittedSources&) = delete;

    [[nodiscard]] std::span<const ProgramFile> files() const { return files_; }

private:
    std::deque<std::string> texts_;
    std::vector<ProgramFile> files_;
};

} // namespace usbox
