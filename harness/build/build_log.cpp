#include "harness/build/build_log.hpp"

#include "harness/os/file.hpp"
#include "harness/os/split.hpp"
#include "harness/text/pattern.hpp"
#include "harness/text/strings.hpp"

#include <array>
#include <optional>
#include <utility>

namespace usbox {
namespace {

constexpr std::size_t most_messages = 50;
constexpr std::size_t most_notes = 50;
constexpr std::size_t longest_line = 1000;
constexpr std::size_t longest_text = std::size_t{8} << 10;

enum class Role : std::uint8_t {
    error,
    warning,
    note,
    lead,     // A place that comes before its message: "main.cpp:5:14:   required from here".
    frame,    // The same, but the lines that follow it quote the source.
    place,    // Of the message before it.
    addition, // To the text of the message before it.
    context,  // Says nothing by itself, and may stand within a message.
    noise,    // Says nothing, and ends a message.
    other,
};

struct Line {
    Role role = Role::other;
    Remark remark;
};

struct Form {
    Role role = Role::other;
    BytePattern pattern;
};

Line classify(std::string_view text) {
    static const std::string file = R"((?P<file>[^\s:][^:]*))";
    static const std::string place = file + R"(:(?P<line>\d{1,9})(?::\d+(?:-\d+)?)?:)";
    const auto form = [](Role role, const std::string& source) {
        return Form{role, BytePattern(source.c_str())};
    };
    // The first that matches decides.
    static const std::array forms{
        form(Role::addition, R"(\s+(?P<text>(?:required|found): .+))"),
        form(Role::addition, R"(\s+symbol:\s+(?P<text>.+))"),
        form(Role::addition, R"(\s+\|[ |_-]*\^+[ -]* (?P<text>(?:expected|not found|no ).+))"),
        form(Role::other, R"(\s*\d*\s+\|.*)"),
        form(Role::noise,
             R"(\S*make(?:\[\d+\])?: (?:\*\*\* \[.*|\*\*\* Waiting.*|\w+ directory .*|Target .*))"
             R"(|collect2: .*|\S+: error: linker command failed.*|compilation terminated.*)"
             R"(|\d+ (?:warning|error)s?(?: and \d+ errors?)?(?: generated\.)?|cc1\w*: \w+ warnings .*)"
             R"(|error: aborting due to.*|warning: \d+ warnings? emitted|Node\.js v.*)"
             R"(|For more information about .*|Some errors have detailed .*|\s+at .*\(node:.*|\s+at node:.*)"
             R"(|\[ *\d+%\] .*|\[\d+/\d+\] .*|-- [A-Z].*)"),
        form(Role::context,
             R"(In file included from .*|\s+from \S+:\d+[:,]|\S+: (?:In|At) [^:]*(?:::[^:]*)*:)"
             R"(|\S+: \S+: in function .*)"),
        form(Role::error, place + R"( (?:fatal )?[Ee]rror: ?(?P<text>.*))"),
        form(Role::warning, place + R"( [Ww]arning: ?(?P<text>.*))"),
        form(Role::note, place + R"( note: (?P<text>.*))"),
        form(Role::lead, place + R"(\s+(?P<text>required (?:from|by) .*))"),
        form(Role::error,
             R"((?:\S*ld: )?(?:)" + place +
                 R"(|\S+:) (?P<text>(?:undefined reference to|multiple definition of) [`'][^']*').*)"),
        form(Role::error,
             R"((?:\S*ld: |\S*make(?:\[\d+\])?: \*\*\* )(?P<text>(?:cannot find|No rule|No targets) .*))"),
        form(Role::error, place + R"( \*\*\* (?P<text>.*))"),
        form(Role::error, R"((?:(?P<file>[^\s:]+): )?(?:fatal )?[Ee]rror(?:\[E\d+\])?: (?P<text>.*))"),
        form(Role::warning, R"((?:[^\s:]+: )?warning: (?P<text>.*))"),
        form(Role::place, R"(\s*--> )" + file + R"(:(?P<line>\d{1,9}):\d+)"),
        form(Role::frame, R"re(\s*File "(?P<file>.*)", line (?P<line>\d{1,9}).*)re"),
        form(Role::frame, R"((?:file://)?(?P<file>[^\s:][^:]*\.[cm]?js):(?P<line>\d{1,9}))"),
        form(Role::error, R"(Sorry: (?P<text>.*) \((?P<file>.*), line (?P<line>\d{1,9})\))"),
        form(Role::error, R"((?:Sorry: )?(?P<text>[A-Z]\w*Error: .*))"),
        form(Role::error, file + R"(: line (?P<line>\d{1,9}): (?P<text>(?:syntax error|unexpected ).*))"),
        // An echoed command.
        form(Role::noise,
             R"((?:\S*/)?(?:cc|c\+\+|gcc|g\+\+|clang|clang\+\+|ld|as|ar|ranlib|javac|jar|rustc|ghc)"
             R"(|make|rm|cp|mv|mkdir|chmod|ln)(?:-[\d.]+)? +\S.*|[^\s:]+ +(?:[^:]* )?-[co] [^:]*)"),
    };
    for (const auto& [role, pattern] : forms) {
        if (auto groups = pattern.match(text)) {
            return {role, {(*groups)["file"], os::leading_number((*groups)["line"]), (*groups)["text"]}};
        }
    }
    return {};
}

// A build may tell its compiler to use colour.
std::string without_colours(std::string_view line) {
    std::string plain;
    for (std::size_t at = line.find("\x1b["); at != std::string_view::npos; at = line.find("\x1b[")) {
        plain += line.substr(0, at);
        line.remove_prefix(std::min(line.find_first_of("mK", at), line.size() - 1) + 1);
    }
    return plain.append(line);
}

// The line before such a one is source code, whatever it looks like.
bool is_pointer(std::string_view line) {
    return line.find('^') != std::string_view::npos &&
           line.find_first_not_of(" \t~^") == std::string_view::npos;
}

void append_line(std::string& text, std::string_view line) {
    if (text.size() < longest_text) {
        text.append(line).append("\n");
    }
}

void add_to(std::string& text, std::string_view addition) {
    if (text.ends_with(';')) {
        text.pop_back();
    }
    const bool has_own_label = addition.find(": ") != std::string_view::npos;
    text.append(has_own_label ? "; " : ": ").append(addition);
}

class LogReader {
public:
    void take(const std::string& text, Line line) {
        switch (line.role) {
        case Role::error:
            begin(log_.errors, log_.error_count, text, std::move(line.remark));
            return;
        case Role::warning:
            begin(log_.warnings, log_.warning_count, text, std::move(line.remark));
            return;
        case Role::lead:
            next_.notes = {std::move(line.remark)};
            next_.printed = text + "\n";
            current_ = &next_;
            return;
        case Role::frame:
            next_ = {.head = std::move(line.remark), .printed = text + "\n"};
            current_ = &next_;
            return;
        case Role::noise:
            current_ = nullptr;
            return;
        case Role::context:
            return;
        default:
            extend(text, std::move(line));
            return;
        }
    }

    BuildLog finish() { return std::move(log_); }

private:
    void begin(std::vector<BuildMessage>& messages, std::size_t& count, std::string_view text, Remark head) {
        BuildMessage message = std::exchange(next_, {});
        if (head.file.empty()) {
            message.head.text = std::move(head.text);
        } else {
            message.head = std::move(head);
        }
        append_line(message.printed, text);
        ++count;
        if (messages.size() < most_messages) {
            current_ = &messages.emplace_back(std::move(message));
        } else {
            surplus_ = std::move(message);
            current_ = &surplus_;
        }
    }

    void extend(std::string_view text, Line line) {
        if (current_ == nullptr) {
            append_line(log_.rest, text);
            return;
        }
        append_line(current_->printed, text);
        Remark& head = current_->head;
        if (line.role == Role::place && head.file.empty()) {
            head.file = std::move(line.remark.file);
            head.line = line.remark.line;
        } else if (line.role == Role::addition && head.text.size() < longest_line) {
            add_to(head.text, line.remark.text);
        } else if (line.role == Role::other && head.text.empty() && current_ != &next_) {
            head.text = trim(text);
        } else if (line.remark.line > 0 && current_->notes.size() < most_notes) {
            current_->notes.push_back(std::move(line.remark));
        }
    }

    BuildLog log_;
    BuildMessage next_;    // What has come before the head of a message.
    BuildMessage surplus_; // One that is counted, but not kept.
    BuildMessage* current_ = nullptr;
};

} // namespace

BuildLog read_build_log(std::string_view text) {
    const auto take_line = [&] {
        const std::string_view line = os::take_field(text, '\n');
        return without_colours(line.substr(0, character_start(line, longest_line)));
    };
    LogReader reader;
    for (std::string line = take_line(); !line.empty() || !text.empty();) {
        std::string next = take_line();
        if (!line.empty()) {
            reader.take(line, is_pointer(next) ? Line{} : classify(line));
        }
        line = std::move(next);
    }
    return reader.finish();
}

} // namespace usbox
