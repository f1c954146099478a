#include "harness/load/load.hpp"

#include "harness/load/hidden_cases.hpp"
#include "harness/load/hidden_files.hpp"
#include "harness/load/read_deadline.hpp"
#include "harness/load/read_generator.hpp"
#include "harness/load/read_languages.hpp"
#include "harness/load/read_programs.hpp"
#include "harness/load/read_tests.hpp"
#include "harness/os/error.hpp"
#include "harness/os/file.hpp"
#include "harness/suite/secret_files.hpp"
#include "harness/text/utf16.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace usbox {
namespace {

namespace fs = std::filesystem;

void check_gradable(Reader& reader, const Node& root, const Suite& suite) {
    if (std::ranges::all_of(suite.programs, [](const Program& program) { return program.wanted.empty(); })) {
        reader.error(root, "no program takes files from a submission, so everyone would get the same grade; "
                           "give one a submission key");
    }
    for (std::size_t index = 0; index < suite.entries.size() && !suite.has_reference; ++index) {
        if (const auto& report = suite.entries[index].report; report && report->cases.empty()) {
            reader.error(*root.find("tests")->items[index],
                         "a student's own report cannot say which cases there are; list them under "
                         "report.cases, or name a reference");
        }
    }
}

} // namespace

std::string read_source(const fs::path& file) {
    const auto refusal = [&](std::string_view why) {
        return InputError(fmt::format("{}: error: {}", visible_line(file.native()), why));
    };
    const os::Fd fd = os::try_open(AT_FDCWD, file, O_RDONLY | O_NONBLOCK);
    if (!fd) {
        throw refusal("cannot open it: " + os::error_text(errno));
    }
    const struct stat status = os::status_of(fd.get());
    if (!S_ISREG(status.st_mode)) {
        throw refusal("expected a YAML file; for a problem package, use verify");
    }
    if (std::cmp_greater(status.st_size, yaml::max_size)) {
        throw refusal(
            fmt::format("a suite may have at most {} MiB; keep large texts in files", yaml::max_size >> 20));
    }
    std::string bytes = os::read_all(fd);
    const auto order = utf16_order(bytes);
    if (!order) {
        return bytes;
    }
    auto text = utf16_to_utf8(bytes, *order);
    if (!text) {
        throw refusal("it starts as UTF-16, but is damaged; save it again as UTF-8");
    }
    return std::move(*text);
}

Suite load_suite(const fs::path& file, const LoadOptions& options) {
    const std::string source = read_source(file);
    Diagnostics diagnostics(file, source);
    yaml::Tree tree;
    const Node& whole = tree.parse(source, diagnostics);
    Suite suite{.name = file.stem(),
                .file = fs::absolute(file),
                .folder = fs::canonical(fs::absolute(file).parent_path())};
    Reader reader(tree, diagnostics, suite.folder, options.variables);
    // Keys that start with x- or a dot are there only to hold anchors.
    const Node& root = tree.filter(
        whole, [](std::string_view key) { return !key.starts_with("x-") && !key.starts_with('.'); });
    reader.check_keys(root, name_list("name", "vars", "reference", "languages", "programs", "defaults",
                                      "tests", "due", "late"));
    if (const Node* name = root.find("name")) {
        suite.name = reader.text(*name);
        if (trim(suite.name).empty()) {
            reader.error(*name, "the suite's name is empty");
        }
    }
    if (const Node* variables = root.find("vars")) {
        reader.declare_variables(*variables);
    }

    Files files(reader);
    files.offer_answer(fs::canonical(file));
    read_deadline(reader, root, suite);
    read_programs(reader, files, root, options, suite);
    if (suite.languages.empty()) {
        suite.languages = read_languages(reader, nullptr);
    }
    const bool programs_are_whole = reader.error_count() == 0;
    read_tests(reader, files, root, options.answers_may_be_missing, suite);
    if (programs_are_whole) {
        check_programs(reader, root, suite);
    }
    if (options.for_grading && reader.error_count() == 0) {
        check_gradable(reader, root, suite);
    }
    suite.rubric = rubric_of(suite.entries);
    suite.secrets = files.finish();
    if (reader.error_count() == 0) {
        check_hidden_files(reader, root, suite);
        check_hidden_cases(reader, root, suite);
        check_generators_are_secret(reader, root, suite);
        mark_secret_files(suite);
    }
    suite.other_files = files.others();
    suite.mounts = reader.mounts_met();
    suite.variables = reader.variables_met();
    diagnostics.raise();
    return suite;
}

} // namespace usbox
