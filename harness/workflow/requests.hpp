#pragma once

// What each command that goes through the pipeline is asked to do. docs/commands.md explains the options.

#include "harness/box/host.hpp"
#include "harness/intake/layouts.hpp"
#include "harness/store/shard.hpp"

namespace usbox {

// A request that cannot be carried out.
class UsageError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

// What every command that runs a suite takes.
struct SuiteRequest {
    ModeChoice modes;
    std::optional<unsigned> workers;
    std::optional<std::string> out;
    std::optional<std::string> junit;
    std::vector<std::string> filters;
    std::vector<std::string> tags;
    std::vector<std::string> excluded; // Globs, as are the filters.
    std::vector<std::string> excluded_tags;
    std::map<std::string, std::string> variables;
    bool list = false;
    bool logs = false;
    bool reuse = false;
    std::optional<ShardNumber> shard;
    std::optional<std::string> replay;
    bool keep = false;
    std::string program; // As this harness was called.
};

struct RunRequest : SuiteRequest {
    std::vector<std::string> suites;
    std::optional<std::string> submission;
    bool fail_fast = false;
    bool update_expected = false;
    unsigned repeat = 1;
    std::optional<std::string> coverage;
    std::optional<std::string> baseline;
    std::optional<double> cpu_growth; // As fractions.
    std::optional<double> memory_growth;
};

struct GradeRequest : SuiteRequest {
    std::string suite;
    std::vector<std::string> downloads;
    std::optional<std::string> only;
    bool single = false;
    std::optional<Layout> layout;
    bool trust_suite = false;
    std::optional<Release> release;
    std::optional<std::string> roster;
    std::optional<std::string> overrides;
    std::optional<std::string> marks;
    std::optional<std::string> gradebook;
    std::optional<std::string> gradebook_column;
    bool gradebook_scale = false;
    bool all_on_time = false;
    std::optional<std::string> export_folder;
    std::optional<std::string> starter;
    std::optional<std::string> gradescope;
    std::optional<std::string> gradescope_metadata;
};

struct VerifyRequest : SuiteRequest {
    std::vector<std::string> packages;
};

struct MergeRequest {
    std::vector<std::string> folders;
    std::string out;
    std::optional<std::string> baseline;
    std::optional<std::string> junit;
};

// The output folder of one of the request's `suite_count` suites. A replay writes to a folder within it.
std::filesystem::path results_folder(const SuiteRequest& request, const Suite& suite,
                                     std::size_t suite_count);
// The globs that --filter or --replay stand for.
std::vector<std::string> test_filters(const SuiteRequest& request);
// The start of a shell command that reruns one test. `words` are the command's own, such as "grade", the
// suite and the download.
std::string replay_prefix(const SuiteRequest& request, const std::vector<std::string>& words);
// Throws UsageError for a --set that none of the suites has a use for.
void check_variables(const SuiteRequest& request, std::span<const Suite> suites);

} // namespace usbox
