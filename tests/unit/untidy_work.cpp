#include "tests/unit/untidy_work.hpp"

#include "harness/intake/matching.hpp"
#include "harness/score/sheet.hpp"
#include "harness/suite/choose_reading.hpp"
#include "harness/text/strings.hpp"
#include "tests/unit/presets.hpp"

#include <algorithm>
#include <cctype>

#include <fmt/core.h>

namespace usbox::testing {
namespace {

constexpr std::string_view points_mark = "earns ";
constexpr std::string_view c_import = "#include \"util.h\"\n";
constexpr std::string_view c_helper = "#include \"util.h\"\nint helper(void) { return 1; }\n";
constexpr std::string_view python_import = "import util\n";
constexpr std::string_view broken_text = "this does not compile\n";

bool one_in(std::mt19937& random, std::size_t odds) {
    return random() % odds == 0;
}

std::string pick(std::mt19937& random, std::initializer_list<std::string_view> choices) {
    return std::string(std::data(choices)[random() % choices.size()]);
}

std::string program_text(const Assignment& assignment, std::size_t points, bool has_helper) {
    if (assignment.extension == ".c") {
        return fmt::format("{}// {}{}\nint main(void) {{ return {}; }}\n", has_helper ? c_import : "",
                           points_mark, points, has_helper ? "helper()" : "0");
    }
    return fmt::format("{}# {}{}\nprint(input())\n", has_helper ? python_import : "", points_mark, points);
}

// As an LMS, a browser or an editor changes a name.
std::string respelled(std::mt19937& random, const std::string& stem, std::string_view extension) {
    const std::string capital = static_cast<char>(std::toupper(stem.front())) + stem.substr(1);
    const std::string name = pick(random, {stem + "-1", stem + " (2)", capital, capital + "-3"});
    return name + std::string(extension);
}

std::string name_of_main(const Assignment& assignment, std::mt19937& random) {
    const std::string extension(assignment.extension);
    if (!one_in(random, 3)) {
        return "main" + extension;
    }
    if (one_in(random, 3)) {
        return pick(random, {"hw3", "Solution", "lee_a1"}) + extension;
    }
    return one_in(random, 6) ? "main" + extension + ".txt" : respelled(random, "main", extension);
}

void add_helper(const Assignment& assignment, std::mt19937& random, Files& files) {
    const auto name_with = [&](std::string_view extension) {
        return one_in(random, 6) ? respelled(random, "util", extension) : "util" + std::string(extension);
    };
    if (assignment.extension == ".c") {
        files[name_with(".h")] = "int helper(void);\n";
        files[name_with(".c")] = c_helper;
    } else {
        files[name_with(".py")] = "def helper():\n    return 1\n";
    }
}

// It earns less than the program beside it, or nothing.
void add_other_source(const Assignment& assignment, std::mt19937& random, bool is_flat, Files& files) {
    const std::string extension(assignment.extension);
    if (one_in(random, 2)) {
        files.emplace(pick(random, {"scratch", "test", "notes"}) + extension, broken_text);
        return;
    }
    const std::string stem = pick(random, {"main_old", "main", "draft", is_flat ? "main copy" : "old/main"});
    files.emplace(stem + extension, program_text(assignment, 0, false));
}

// What the files of a reading come to: the points of the program that starts, or nothing if none builds.
class PaperToolchain {
public:
    PaperToolchain(const Reading& reading, const Files& download) : entry_points_(reading.entry_points) {
        for (const TakenFile& file : reading.files) {
            texts_[file.name] = download.at(file.source);
        }
    }

    [[nodiscard]] std::optional<Points> build_and_run() const {
        if (std::ranges::any_of(texts_, [](const auto& file) { return file.first.ends_with(".c"); })) {
            return run_c();
        }
        return run_python();
    }

private:
    static Points points_in(std::string_view text) {
        const std::size_t mark = text.find(points_mark);
        if (mark == std::string_view::npos) {
            return {};
        }
        text.remove_prefix(mark + points_mark.size());
        return parse_points(text.substr(0, text.find('\n'))).value();
    }

    [[nodiscard]] bool has_beside(const std::string& name, const char* other) const {
        return texts_.contains(std::filesystem::path(name).replace_filename(other));
    }

    // Every source is compiled, and they are linked into one program.
    [[nodiscard]] std::optional<Points> run_c() const {
        std::vector<std::string_view> mains;
        std::size_t helpers = 0;
        for (const auto& [name, text] : texts_) {
            if (!name.ends_with(".c")) {
                continue;
            }
            if (text == broken_text || (text.starts_with(c_import) && !has_beside(name, "util.h"))) {
                return std::nullopt;
            }
            if (text == c_helper) {
                ++helpers;
            } else {
                mains.emplace_back(text);
            }
        }
        if (mains.size() != 1 || helpers > 1 || (mains.front().starts_with(c_import) && helpers == 0)) {
            return std::nullopt;
        }
        return points_in(mains.front());
    }

    // Every source is checked. A missing module shows only when the program runs.
    [[nodiscard]] std::optional<Points> run_python() const {
        const auto is_broken = [](const auto& file) { return file.second == broken_text; };
        if (entry_points_.empty() || std::ranges::any_of(texts_, is_broken)) {
            return std::nullopt;
        }
        const std::string& text = texts_.at(entry_points_.front());
        if (text.starts_with(python_import) && !has_beside(entry_points_.front(), "util.py")) {
            return Points{};
        }
        return points_in(text);
    }

    Files texts_;
    std::vector<std::string> entry_points_;
};

Submission match_on_paper(const Suite& suite, RawSubmission raw, const Files& download) {
    std::erase_if(raw.items,
                  [&](const Item& item) { return !litter_in(item.path, suite.languages).empty(); });
    const FileAccess on_paper{
        .contents = [&](const std::filesystem::path& source) { return os::Contents(download.at(source)); },
        .is_executable = [](const std::filesystem::path&) { return false; }};
    match_files(suite, raw, on_paper);
    return std::move(raw.submission);
}

// Adds the findings of the reading that is graded.
std::optional<Points> run_best_reading(const Materials& materials, const Files& download,
                                       Findings& findings) {
    if (materials.readings.empty()) {
        return std::nullopt;
    }
    const auto run = [&](std::size_t index) {
        return PaperToolchain(materials.readings[index], download).build_and_run();
    };
    const std::size_t chosen = choose_reading(materials.readings.size(), [&](std::size_t index) {
        return run(index) ? ReadingTrial::starts : ReadingTrial::fails;
    });
    const Reading& reading = materials.readings[chosen];
    findings.add(reading.findings);
    if (!reading.rivals.empty()) {
        findings.note(Finding::Kind::guess, "two files could start the program");
    }
    return run(chosen);
}

} // namespace

Suite suite_for(const Assignment& assignment) {
    Suite suite = paper_suite(std::string(assignment.wanted));
    suite.languages = preset_languages();
    suite.programs.front().is_run = true;
    suite.reference.programs.resize(1);
    return suite;
}

GeneratedWork make_untidy_work(const Assignment& assignment, std::mt19937& random, bool is_flat) {
    const std::size_t points = one_in(random, 2) ? 10 : 5 * (random() % 2);
    const bool has_helper = one_in(random, 3);
    const std::string main = name_of_main(assignment, random);
    Files files{{main, program_text(assignment, points, has_helper)}};
    if (has_helper) {
        add_helper(assignment, random, files);
    }
    if (one_in(random, 8)) {
        add_other_source(assignment, random, is_flat, files);
    }

    const bool is_misnamed = assignment.wanted.starts_with("main") && !ascii_lower(main).starts_with("main");
    GeneratedWork work{.points = static_cast<double>(points), .is_misnamed = is_misnamed};
    const bool is_wrapped = !is_flat && one_in(random, 3);
    const std::string folder =
        is_wrapped ? pick(random, {"hw1/", "hw1/src/", "New folder (2)/", "src/"}) : "";
    for (const auto& [name, text] : files) {
        work.files[folder + name] = text;
    }
    if (one_in(random, 2)) {
        const std::string stray =
            pick(random, {"report.pdf", "README.md", "notes.txt", ".DS_Store", "a.out", "Screenshot 1.png"});
        work.files[(one_in(random, 2) ? folder : "") + stray] = "stray";
    }
    return work;
}

Sheet judge_with_paper_toolchain(const Suite& suite, RawSubmission raw, const Files& download) {
    Submission submission = match_on_paper(suite, std::move(raw), download);
    Evidence evidence{.files = std::move(submission.files), .findings = std::move(submission.findings)};
    const std::optional<Points> points =
        run_best_reading(submission.programs.front(), download, evidence.findings);

    const Points most{.numerator = 10};
    TestEvidence test{.name = "t", .status = Status::failed, .verdict = Verdict::build_error};
    if (points) {
        test.status = *points == most ? Status::passed : Status::failed;
        test.verdict = *points == most ? Verdict::ok : Verdict::wrong_answer;
        test.exit = Exited{0};
    } else {
        evidence.builds.push_back({.verdict = Verdict::build_error});
    }
    evidence.tests.push_back(std::move(test));
    return make_sheet(std::move(evidence),
                      {.awards = {{.points = points.value_or(Points{}), .max_points = most}}});
}

} // namespace usbox::testing
