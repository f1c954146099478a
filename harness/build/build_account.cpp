#include "harness/build/build_account.hpp"

#include "harness/build/build_hints.hpp"
#include "harness/build/build_log.hpp"
#include "harness/build/secret_words.hpp"
#include "harness/os/split.hpp"
#include "harness/text/line_of.hpp"
#include "harness/text/pattern.hpp"
#include "harness/text/strings.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace usbox {
namespace {

constexpr std::size_t messages_shown = 5;
constexpr std::size_t notes_shown = 3;
constexpr std::size_t message_size = std::size_t{2} << 10;
constexpr std::size_t source_line_size = 200;

// For the output of a tool that is not known.
std::string_view likeliest_line(std::string_view text) {
    static const Pattern error(R"((?i)\berror\b|\w+Error\b|\*\*\*)");
    const auto lines = os::split(text, '\n');
    const auto found =
        std::ranges::find_if(lines, [](std::string_view line) { return error.found_in(line); });
    if (found != lines.end()) {
        return *found;
    }
    return lines.empty() ? "" : lines.back();
}

// The name that an error says the program lacks.
std::optional<std::string> missing_name(std::string_view error) {
    static const Pattern comes_last(
        R"((?:undefined reference to|undefined symbol:|implicit declaration of function|undeclared \w+)"
        R"(|no \w+ named|unknown type name|cannot find symbol: \w+|cannot find \w+|unresolved import))"
        R"( [`'‘]?([A-Za-z_][\w:]*))");
    static const Pattern comes_first(
        R"(\A[`'‘]([A-Za-z_]\w*)['’] (?:undeclared|was not declared|does not name|is not a member|has not been))");
    const std::optional<std::string> name = comes_first.capture(error);
    return name ? name : comes_last.capture(error);
}

bool lacks_a_function(const BuildMessage& error) {
    return error.head.text.starts_with("undefined ") ||
           error.head.text.starts_with("cannot find symbol: method");
}

class Account {
public:
    Account(std::span<const BuildFile> files, bool is_hidden) : files_(files), is_hidden_(is_hidden) {
        if (is_hidden || std::ranges::any_of(files, &BuildFile::is_secret)) {
            secrets_.emplace(files);
        }
    }

    void of_failure(const BuildLog& log, BuildResult& result) {
        if (log.errors.empty()) {
            of_unknown_tool(log, result);
            return;
        }
        reveal_missing_names(log.errors);
        const BuildMessage& first = log.errors.front();
        result.message = headline(place_of(first.head) + "error: " + first.head.text);
        result.mistake = {.place = open_place_of(first), .text = headline(text_of(first.head))};
        if (!result.mistake->place && lacks_a_function(first)) {
            result.mistake->place = place_of_undeclared_call(first, log.warnings);
        }
        if (secrets_ && open_file_of(first.head) == nullptr && first.head.line > 0) {
            result.mistake->text += " (found in the code that tests yours)";
        }
        result.hint = hint_for_error(text_of(first.head), files_);
        result.student_log = list(log.errors, log.error_count, "error");
    }

    [[nodiscard]] std::string of_success(const BuildLog& log) const {
        if (log.warnings.empty() && !secrets_) {
            return excerpt(log.rest, message_size);
        }
        return list(log.warnings, log.warning_count, "warning");
    }

private:
    void of_unknown_tool(const BuildLog& log, BuildResult& result) const {
        const std::string_view line = likeliest_line(log.rest);
        result.student_log = of_success(log);
        if (line.empty()) {
            return;
        }
        result.message = headline(line);
        if (!secrets_) {
            result.mistake = {.text = result.message};
            result.student_log = excerpt(log.rest, message_size);
        }
    }

    // A student must learn which function they lack. A compiler's later errors may name the driver's own
    // variables, whose declarations it could not read.
    void reveal_missing_names(std::span<const BuildMessage> errors) {
        if (!secrets_ || is_hidden_) {
            return;
        }
        for (const BuildMessage& error : errors) {
            if (&error == errors.data() || lacks_a_function(error)) {
                secrets_->reveal(missing_name(error.head.text).value_or(""));
            }
        }
    }

    [[nodiscard]] const BuildFile* open_file_of(const Remark& remark) const {
        const BuildFile* file = find_file(files_, remark.file);
        return file != nullptr && !file->is_secret ? file : nullptr;
    }

    [[nodiscard]] std::optional<SourceLine> open_place_of(const Remark& remark) const {
        const BuildFile* file = open_file_of(remark);
        if (file == nullptr || remark.line == 0) {
            return std::nullopt;
        }
        return SourceLine{.file = visible_line(file->name), .line = remark.line};
    }

    // An error in a driver or a system header is the student's to mend where its notes lead.
    [[nodiscard]] std::optional<SourceLine> open_place_of(const BuildMessage& message) const {
        std::optional<SourceLine> place = open_place_of(message.head);
        for (auto note = message.notes.begin(); !place && note != message.notes.end(); ++note) {
            place = open_place_of(*note);
        }
        return place;
    }

    // The linker names no line for a missing function, but the compiler may have warned of the call.
    [[nodiscard]] std::optional<SourceLine>
    place_of_undeclared_call(const BuildMessage& error, std::span<const BuildMessage> warnings) const {
        const std::optional<std::string> name = missing_name(error.head.text);
        for (const BuildMessage& warning : warnings) {
            if (name && missing_name(warning.head.text) == name) {
                return open_place_of(warning.head);
            }
        }
        return std::nullopt;
    }

    [[nodiscard]] std::string place_of(const Remark& remark) const {
        const BuildFile* file = find_file(files_, remark.file);
        const std::string& name = file != nullptr ? file->name : remark.file;
        if (remark.line > 0) {
            return fmt::format("{}:{}: ", name, remark.line);
        }
        return name.empty() ? "" : name + ": ";
    }

    [[nodiscard]] std::string text_of(const Remark& remark) const {
        return secrets_ ? secrets_->masked(remark.text) : remark.text;
    }

    [[nodiscard]] std::string rewritten(const Remark& remark, std::string_view kind) const {
        const BuildFile* file = open_file_of(remark);
        if (file == nullptr || remark.line == 0) {
            const bool is_in_secret = file == nullptr && find_file(files_, remark.file) != nullptr;
            return fmt::format("{}{}: {}\n", is_in_secret ? "in the test code: " : "", kind, text_of(remark));
        }
        const std::string_view line = line_of(file->text, remark.line);
        return fmt::format("{}{}: {}\n{:>5} | {}\n", place_of(remark), kind, text_of(remark), remark.line,
                           line.substr(0, character_start(line, source_line_size)));
    }

    [[nodiscard]] std::string rewritten(const BuildMessage& message, std::string_view kind) const {
        std::string text = rewritten(message.head, kind);
        std::size_t count = 0;
        for (const Remark& note : message.notes) {
            const bool is_useful = !note.text.empty() && find_file(files_, note.file) != nullptr;
            if (is_useful && ++count <= notes_shown) {
                text += rewritten(note, "note");
            }
        }
        return text;
    }

    // Of the messages about secret files alone, a student needs only the first error, and each missing
    // function.
    [[nodiscard]] std::string list(std::span<const BuildMessage> messages, std::size_t total,
                                   std::string_view kind) const {
        std::vector<std::string> shown;
        for (const BuildMessage& message : messages) {
            const bool is_needed =
                kind == "error" && (&message == messages.data() || lacks_a_function(message));
            if (secrets_ && !is_needed && !open_place_of(message)) {
                --total;
                continue;
            }
            std::string text = excerpt(secrets_ ? rewritten(message, kind) : message.printed, message_size);
            if (std::ranges::count(shown, text) > 0) {
                --total;
            } else if (shown.size() < messages_shown) {
                shown.push_back(std::move(text));
            }
        }
        std::string text;
        for (const std::string& message : shown) {
            text += message;
        }
        if (!shown.empty() && total > shown.size()) {
            text += fmt::format("[and {}]\n", counted(total - shown.size(), fmt::format("more {}", kind)));
        }
        return text;
    }

    std::span<const BuildFile> files_;
    bool is_hidden_;
    std::optional<SecretWords> secrets_;
};

} // namespace

void account_for_build(std::string_view printed, std::span<const BuildFile> files, BuildResult& result) {
    const bool has_built = result.verdict == Verdict::ok;
    if (has_built) {
        result.hint = hint_for_void_main(files);
    }
    if (printed.empty()) {
        return;
    }
    Account account(files, result.hidden);
    const BuildLog log = read_build_log(printed);
    if (has_built) {
        result.student_log = account.of_success(log);
    } else {
        account.of_failure(log, result);
    }
}

} // namespace usbox
