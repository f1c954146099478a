#include "harness/workflow/output_folder.hpp"

#include "harness/digest/digest.hpp"
#include "harness/os/directory.hpp"
#include "harness/os/error.hpp"
#include "harness/os/file.hpp"
#include "harness/os/split.hpp"
#include "harness/text/strings.hpp"
#include "harness/workflow/feedback_archive.hpp"
#include "harness/workflow/marks_file.hpp"
#include "harness/workflow/regrade.hpp"
#include "harness/workflow/requests.hpp"
#include "harness/workflow/suggestions.hpp"
#include "reports/csv.hpp"
#include "reports/feedback_text.hpp"
#include "reports/html/feedback_page.hpp"
#include "reports/html/report_page.hpp"
#include "reports/json.hpp"
#include "reports/junit.hpp"

#include <algorithm>

#include <fmt/core.h>
#include <sys/file.h>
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

// For each sheet, from the folder of the reports. Only a class has them.
std::vector<std::string> feedback_pages(const Report& report) {
    std::vector<std::string> pages;
    if (report.kind == Report::Kind::grade) {
        for (const Sheet& sheet : report.sheets) {
            pages.push_back("feedback/" + file_name_for(sheet.id) + ".html");
        }
    }
    return pages;
}

// An earlier run's file must not pass for this one's.
void mark_outdated(const fs::path& path) {
    std::ignore = ::rename(path.c_str(), (path.native() + ".outdated").c_str());
}

// What a report means for the grades that a folder already holds.
struct EarlierGrades {
    bool must_stay = false;
    bool needs_a_copy = false;
    std::vector<std::string> notes;
};

std::optional<EarlierGrades> earlier_grades_in(const fs::path& folder, const Report& report) {
    if (!fs::is_regular_file(folder / "grades.csv")) {
        return std::nullopt;
    }
    EarlierRun earlier;
    try {
        earlier = EarlierRun::read(folder / "results.json");
    } catch (const InputError&) {
        return EarlierGrades{
            .must_stay = !may_replace(earlier, report),
            .needs_a_copy = true,
            .notes = {"the earlier results.json cannot be read, so it is not known whose grades have moved"}};
    }
    if (!earlier.is_whole_class) {
        return EarlierGrades{.needs_a_copy = leaves_anyone_out(earlier, report)};
    }
    std::vector<std::string> notes = describe_regrade(earlier, report);
    return EarlierGrades{.must_stay = !may_replace(earlier, report),
                         .needs_a_copy = !notes.empty(),
                         .notes = std::move(notes)};
}

} // namespace

std::string file_name_for(std::string_view name) {
    constexpr std::size_t longest = 200;
    std::string file;
    for (const char character : name) {
        const auto byte = static_cast<unsigned char>(character);
        const bool special = byte < ' ' || byte == 0x7f || character == '/' || character == '%' ||
                             (character == '.' && file.empty());
        if (special) {
            file += fmt::format("%{:02X}", byte);
        } else {
            file += character;
        }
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

OutputFolder::OutputFolder(fs::path path) : path_(std::move(path)), reports_(path_) {
    require_writable(path_ / "results.json");
    lock_ = os::open(path_, O_RDONLY | O_DIRECTORY);
    if (::flock(lock_.get(), LOCK_EX | LOCK_NB) == -1 && errno == EWOULDBLOCK) {
        throw UsageError(fmt::format("another harness is using {}; wait for it, or choose another with --out",
                                     path_.native()));
    }
    store_ = std::make_unique<ResultStore>(path_);
    store_->set_shard(std::nullopt);
}

void OutputFolder::write_log(const TestLogged& logged) {
    write(path_ / log_path(logged.submission, logged.name), logged.log);
}

void OutputFolder::protect_earlier_grades(Report& report) {
    std::optional<EarlierGrades> earlier = earlier_grades_in(reports_, report);
    for (int number = 1; earlier && earlier->must_stay; ++number) {
        reports_ = path_ / (number == 1 ? "partial" : fmt::format("partial-{}", number));
        earlier = earlier_grades_in(reports_, report);
    }
    if (reports_ != path_) {
        report.notes.push_back(
            fmt::format("{} holds a whole class's grades, so this run's reports are in its folder {}",
                        visible_line(path_.native()), reports_.filename().native()));
    }
    if (!earlier) {
        return;
    }
    report.notes.insert(report.notes.end(), earlier->notes.begin(), earlier->notes.end());
    if (earlier->needs_a_copy) {
        keep_copy_of_grades();
    }
}

void OutputFolder::keep_copy_of_grades() {
    fs::path copy;
    for (int number = 1; copy.empty() || fs::exists(copy); ++number) {
        copy = reports_ / fmt::format("grades.earlier-{}.csv", number);
    }
    write(copy, os::Contents::of(reports_ / "grades.csv").bytes());
}

Publication OutputFolder::publish(Report& report, const std::optional<std::string>& gradebook) {
    store_->commit();
    protect_earlier_grades(report);
    if (report.kind == Report::Kind::grade) {
        write_gradebook(gradebook, report.notes);
        if (const std::optional<MarksFile> blank = new_marks_file(reports_, report)) {
            write(blank->path, blank->text);
        }
        write_grades(report);
        write_suggestions(report);
    }
    write(reports_ / "report.html", html::report_page(report, feedback_pages(report)));
    write(reports_ / "junit.xml", junit_xml({&report, 1}));
    write(reports_ / "results.json", results_json(report));
    if (store_->failure()) {
        publication_.failures.push_back(*store_->failure());
    }
    return publication_;
}

// A gradebook.csv that is there already may be the instructor's own export, so it is never written over. Or
// it has an earlier run's grades, so it does not stay to be uploaded for this one's.
void OutputFolder::write_gradebook(const std::optional<std::string>& gradebook,
                                   std::vector<std::string>& notes) {
    const fs::path path = reports_ / "gradebook.csv";
    try {
        if (fs::is_regular_file(path) && gradebook != os::Contents::of(path).bytes()) {
            fs::path kept = reports_ / "gradebook.previous.csv";
            for (int number = 2; fs::exists(kept); ++number) {
                kept = reports_ / fmt::format("gradebook.previous-{}.csv", number);
            }
            fs::rename(path, kept);
            notes.push_back(
                fmt::format("the gradebook.csv that was there is now {}", kept.filename().native()));
        }
    } catch (const std::system_error& error) {
        publication_.failures.emplace_back(error.what());
        return;
    }
    if (gradebook) {
        write(path, *gradebook);
    }
}

void OutputFolder::write_grades(const Report& report) {
    write(reports_ / "grades.csv", grades_csv(report));
    std::set<std::string> names;
    FeedbackArchive archive;
    for (const Sheet& sheet : report.sheets) {
        const Feedback feedback = feedback_for(report, sheet);
        const std::string& name = *names.insert(file_name_for(sheet.id)).first;
        const std::string text = feedback_text(feedback);
        const std::string page = html::feedback_page(feedback);
        write(reports_ / "feedback" / (name + ".txt"), text);
        write(reports_ / "feedback" / (name + ".html"), page);
        if (!sheet.lms_folder.empty()) {
            archive.add(sheet.lms_folder, text, page);
        }
    }
    move_out_feedback_but(names);
    if (const std::optional<std::string> zip = archive.finish()) {
        write(reports_ / "feedback.zip", *zip);
    } else {
        mark_outdated(reports_ / "feedback.zip");
    }
}

// The folder is handed out whole, and an earlier run's page may show a test that is now hidden.
void OutputFolder::move_out_feedback_but(const std::set<std::string>& names) {
    const fs::path folder = reports_ / "feedback";
    const fs::path earlier = reports_ / "feedback.earlier";
    try {
        for (const fs::path file : os::list_directory(folder)) {
            if (!names.contains(file.stem()) && fs::is_regular_file(folder / file)) {
                fs::create_directories(earlier);
                fs::rename(folder / file, earlier / file);
            }
        }
    } catch (const std::system_error& error) {
        publication_.failures.emplace_back(error.what());
    }
}

// An earlier run's suggestions may be among the fixed tests by now, or have another answer.
void OutputFolder::write_suggestions(const Report& report) {
    if (!report.audit) {
        return;
    }
    try {
        remove_suggestions(reports_ / "suggested");
    } catch (const std::system_error& error) {
        publication_.failures.emplace_back(error.what());
    }
    for (const CatchingInput& input : report.audit->inputs) {
        for (const auto& [name, bytes] : input.files) {
            write(reports_ / "suggested" / name, bytes);
        }
    }
}

void OutputFolder::write(const fs::path& path, std::string_view text) {
    constexpr std::size_t most_failures = 5;
    try {
        fs::create_directories(path.parent_path());
        os::replace_file(path, text);
        const fs::path& top = path.native().starts_with((reports_ / "").native()) ? reports_ : path_;
        const fs::path inner = path.lexically_relative(top);
        publication_.paths.insert(inner.has_parent_path() ? top / *inner.begin() / "" : path);
    } catch (const std::system_error& error) {
        mark_outdated(path);
        // A full disk fails every student's feedback, so only the main reports are always named.
        if (publication_.failures.size() < most_failures || path.parent_path() == reports_) {
            publication_.failures.emplace_back(error.what());
        }
    }
}

} // namespace usbox
