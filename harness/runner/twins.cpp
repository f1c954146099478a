#include "harness/runner/twins.hpp"

#include "harness/digest/digest.hpp"

#include <algorithm>
#include <map>

namespace usbox {
namespace {

using Groups = std::vector<std::vector<std::size_t>>;

// Calls `describe` on each list of files that one of the submission's programs could be built from.
template <typename Describe>
std::string digest_of(const Submission& submission, Describe describe) {
    Digest digest;
    for (const Materials& materials : submission.programs) {
        digest.add(std::to_string(materials.readings.size()));
        if (materials.readings.empty()) {
            describe(materials.files, digest);
        }
        for (const Reading& reading : materials.readings) {
            describe(placements_of(reading), digest);
        }
    }
    return digest.finish();
}

void add_names_and_sizes(std::span<const Placement> files, Digest& digest) {
    for (const Placement& file : files) {
        std::error_code is_no_file;
        digest.add(file.name.native())
            .add(std::to_string(std::filesystem::file_size(file.source, is_no_file)));
    }
}

void add_contents(std::span<const Placement> files, Digest& digest) {
    digest.add(files);
}

// Divides each group by digest, and keeps the parts that have several members. They stay in order.
template <typename Describe>
Groups refine(const Groups& groups, std::span<const Submission> submissions, Describe describe) {
    Groups refined;
    for (const std::vector<std::size_t>& group : groups) {
        std::map<std::string, std::vector<std::size_t>> parts;
        for (const std::size_t member : group) {
            try {
                const std::string digest = digest_of(submissions[member], describe);
                parts[digest].push_back(member);
            } catch (const std::system_error&) { // NOLINT(bugprone-empty-catch): building it will say so
            }
        }
        for (auto& [digest, part] : parts) {
            if (part.size() > 1) {
                refined.push_back(std::move(part));
            }
        }
    }
    return refined;
}

} // namespace

std::vector<std::optional<std::size_t>> find_twins(std::span<const Submission> submissions) {
    std::vector<std::size_t> candidates;
    for (std::size_t index = 0; index < submissions.size(); ++index) {
        if (submissions[index].is_one_of_many()) {
            candidates.push_back(index);
        }
    }
    const Groups alike = refine({candidates}, submissions, add_names_and_sizes);
    std::vector<std::optional<std::size_t>> firsts(submissions.size());
    for (const std::vector<std::size_t>& twins : refine(alike, submissions, add_contents)) {
        for (const std::size_t later : std::span(twins).subspan(1)) {
            firsts[later] = twins.front();
        }
    }
    return firsts;
}

void SharedResults::keep(std::size_t test, const std::string& key, const std::vector<TestEvidence>& results) {
    // A harness error says nothing of the program.
    if (std::ranges::count(results, Status::error, &TestEvidence::status) == 0) {
        tests_[test] = {.key = key, .results = results};
    }
}

std::optional<std::vector<TestEvidence>> SharedResults::find(std::size_t test, const std::string& key) const {
    if (key.empty() || key != tests_[test].key) {
        return std::nullopt;
    }
    std::vector<TestEvidence> results = tests_[test].results;
    for (TestEvidence& result : results) {
        result.shared = true;
    }
    return results;
}

} // namespace usbox
