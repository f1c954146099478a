#include "harness/workflow/secrets.hpp"

namespace usbox {
namespace {

namespace fs = std::filesystem;

void add_path(PathSet& secrets, const std::optional<std::string>& path) {
    if (path) {
        secrets.add(fs::absolute(*path).native());
    }
}

void add_suite(PathSet& secrets, const SuiteRequest& request, const Suite& suite, std::size_t suite_count) {
    secrets.add(suite.secrets);
    add_path(secrets, results_folder(request, suite, suite_count));
    add_path(secrets, request.junit);
}

} // namespace

PathSet secrets_of(const RunRequest& request, std::span<const Suite> suites) {
    PathSet secrets;
    for (const Suite& suite : suites) {
        add_suite(secrets, request, suite, suites.size());
    }
    add_path(secrets, request.baseline);
    return secrets;
}

PathSet secrets_of(const GradeRequest& request, const Suite& suite, const fs::path& unpacked) {
    PathSet secrets;
    add_suite(secrets, request, suite, 1);
    add_path(secrets, unpacked);
    add_path(secrets, request.export_folder);
    for (const std::string& download : request.downloads) {
        add_path(secrets, fs::canonical(download));
    }
    for (const auto& file : {request.roster, request.overrides, request.gradebook, request.gradescope}) {
        add_path(secrets, file);
    }
    return secrets;
}

PathSet secrets_of(const VerifyRequest& request, std::span<const Package> packages) {
    PathSet secrets;
    for (const Package& package : packages) {
        add_suite(secrets, request, package.suite, packages.size());
    }
    return secrets;
}

} // namespace usbox
