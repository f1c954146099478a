#include "harness/suite/submission.hpp"

namespace usbox {

std::vector<Origin> origins_of(std::span<const Submission> submissions) {
    std::vector<Origin> origins;
    origins.reserve(submissions.size());
    for (const Submission& submission : submissions) {
        origins.push_back(submission.origin);
    }
    return origins;
}

} // namespace usbox
