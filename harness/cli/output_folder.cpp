#include "harness/cli/output_folder.hpp"

#include "harness/cli/console.hpp"
#include "harness/model/text.hpp"
#include "harness/os/error.hpp"
#include "harness/os/file.hpp"
#include "harness/os/split.hpp"
#include "harness/runner/digest.hpp"
#include "reports/csv.hpp"
#include "reports/json.hpp"
#include "reports/junit.hpp"

#include <algorithm>

#include <fmt/core.h>
#include <unistd.h>

namespace usbox {
namespace {

namespace fs = std::filesystem;

fs::path log_path(std::string_view submission, std::string_view name) {
    fs::path path = submission.empty() ? "logs" : "logs/" + file_name_for(submission);
    for (auto slash = name.find('/'); slash != std::string_view::npos; slash = name.find('/')) {
        path /= file_name_for(os::take_field(name, '/'));
    }
    return path / (file_name_for(name) + ".log");
}

} // namespace

std::string file_name_for(std::string_view name) {
    constexpr std::size_t longest = 200;
    std::string file;
    for (const char character : name) {
        const auto byte = static_cast<unsigned char>(character);
        const bool special = byte < ' ' || byte == 0x7f || character == '/' || character == '%' ||
                             (character == '.' && file.empty());
        file += special ? fmt::format("%{:02X}", byte) : std::string(1, character);
    }
    if (file.empty() || file.size() > longest) {
        file =
            file.substr(0, character_start(file, longest)) + "%" + Digest().add(name).finish().substr(0, 16);
    }
    return file;
}

void require_writable(const fs::path& path) {
    const fs::path folder = fs::absolute(path).parent_path();
    std::error_code error;
    fs::create_directories(folder, error);
    if (!error && fs::is_directory(path)) {
        error = std::make_error_code(std::errc::is_a_directory);
    }
    if (error) {
        throw std::system_error(error, "cannot write " + path.string());
    }
    std::string probe = folder / ".usbox-XXXXXX";
    const os::Fd file(os::check(::mkostemp(probe.data(), O_CLOEXEC), "cannot write", path.native()));
    ::unlink(probe.c_str());
    os::check(::write(file.get(), "\n", 1), "cannot write", path.native());
}

OutputFolder::OutputFolder(fs::path path) : path_(std::move(path)) {
    require_writable(path_ / "results.json");
}

void OutputFolder::operator()(const Event& event) {
    if (const auto* logged = std::get_if<TestLogged>(&event)) {
        write(log_path(logged->submission, logged->name), logged->log);
    } else if (const auto* finished = std::get_if<SuiteFinished>(&event)) {
        write("results.json", results_json(finished->report));
        write("junit.xml", junit_xml({&finished->report, 1}));
        if (finished->report.graded) {
            write_grades(finished->report);
        }
    }
}

void OutputFolder::write_grades(const Report& report) {
    write("grades.csv", grades_csv(report));
    for (const Sheet& sheet : report.sheets) {
        const Feedback feedback = feedback_for(report.suite, sheet, report.work_of(sheet));
        write("feedback/" + file_name_for(sheet.id) + ".txt", feedback_text(feedback));
        write("feedback/" + file_name_for(sheet.id) + ".html", feedback_html(feedback));
    }
}

ExitCode OutputFolder::conclude() const {
    std::ranges::for_each(failures_, [](const std::string& failure) { print_error(failure); });
    if (!failures_.empty()) {
        return ExitCode::not_judged;
    }
    print(fmt::format("{:>8} {}\n", "Reports", visible_line(path_.native())));
    return ExitCode::success;
}

void OutputFolder::write(const fs::path& name, std::string_view text) {
    constexpr std::size_t most_failures = 5;
    try {
        fs::create_directories((path_ / name).parent_path());
        os::replace_file(path_ / name, text);
    } catch (const std::system_error& error) {
        // An earlier run's file must not pass for this one's.
        ::unlink((path_ / name).c_str());
        if (failures_.size() < most_failures || !name.has_parent_path()) {
            failures_.emplace_back(error.what());
        }
    }
}

} // namespace usbox
