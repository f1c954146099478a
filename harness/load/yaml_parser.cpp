// Passes yaml-cpp's events to a Builder. yaml-cpp lets several mistakes through, such as an unclosed quote or
// a key with no colon, so each event is first checked against the text that it came from.

#include "harness/load/yaml_parser.hpp"

#include "harness/load/yaml_builder.hpp"
#include "harness/load/yaml_errors.hpp"
#include "harness/load/yaml_probe.hpp"
#include "harness/load/yaml_source.hpp"

#include <algorithm>
#include <cctype>
#include <sstream>
#include <string>
#include <utility>
#include <vector>

#include <fmt/core.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

namespace usbox::yaml {
namespace {

constexpr std::size_t npos = std::string_view::npos;

std::size_t offset_of(const YAML::Mark& mark) {
    return static_cast<std::size_t>(std::max(mark.pos, 0));
}

bool is_anchor_character(unsigned char character) {
    return std::isalnum(character) != 0 || character == '-' || character == '_';
}

bool ends_with_empty_line(std::string_view text) {
    return std::ranges::count(text.substr(text.find_last_not_of(" \t\n") + 1), '\n') > 1;
}

class Parser final : public YAML::EventHandler {
public:
    Parser(Source& source, std::deque<Node>& nodes, Diagnostics& diagnostics)
        : source_(source), diagnostics_(diagnostics), builder_(nodes, diagnostics) {}

    // `text` is the source, or a start of it that has an error. Throws YAML::ParserException too.
    const Node& parse(std::string_view text) {
        size_ = text.size();
        std::istringstream stream(with_stand_ins(text));
        YAML::Parser parser(stream);
        while (parser.HandleNextDocument(*this)) {
        }
        if (builder_.root() == nullptr) {
            diagnostics_.fail({}, "the file is empty");
        }
        return *builder_.root();
    }

    [[noreturn]] void report(const YAML::ParserException& error) {
        const std::size_t offset = std::min(offset_of(error.mark), source_.text().size());
        std::string problem = explain_error(error.msg, source_.text().substr(offset));
        if (problem.starts_with("expected") && !open_.empty()) {
            problem += fmt::format(", in the {} from line {}", open_.back().is_map ? "map" : "list",
                                   open_.back().line + 1);
        }
        if (source_.properties_come_first(last_offset_)) {
            problem += "; put double quotes around text of several lines that has an anchor";
        }
        fail(offset, problem);
    }

    void OnDocumentStart(const YAML::Mark& mark) override {
        // yaml-cpp starts a new document at anything that does not fit the last one, and may do so forever.
        const std::size_t offset = offset_of(mark);
        const bool is_announced = mark.column == 0 && source_.text().substr(offset).starts_with("---");
        if (is_complete() && !is_announced) {
            fail(offset, "this is outside the map or list that the file starts with; check the indentation");
        }
    }

    void OnDocumentEnd() override {}

    void OnAnchor(const YAML::Mark& mark, const std::string& name) override {
        if (!std::ranges::all_of(restore_scalar(name), is_anchor_character)) {
            fail(offset_of(mark), "an anchor's name has only letters, digits, - and _; put quotes around a "
                                  "value that starts with &");
        }
    }

    void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
        if (is_complete()) {
            return; // A closing "---" opens a document with nothing in it.
        }
        std::size_t offset = offset_of(mark);
        if (anchor == YAML::NullAnchor) {
            check_may_be_blank(offset);
            // The mark is that of whatever follows, which may be lines away.
            offset = source_.end_of_content(last_offset_, offset);
        }
        builder_.add_blank(begin_node(offset), anchor);
    }

    void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
        const std::size_t offset = offset_of(mark);
        check_indented(mark);
        if (!builder_.add_alias(begin_node(offset), anchor)) {
            fail(offset, no_such_anchor(source_.text().substr(offset)));
        }
    }

    void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                  const std::string& value) override {
        const std::size_t offset = offset_of(mark);
        const std::size_t start = source_.skip_properties(offset);
        const char first = source_.at(start);
        const bool is_block = first == '|' || first == '>';
        if (is_block) {
            check_block_text(offset, start, value);
        } else {
            check_indented(mark);
        }
        const Mark place = begin_node(offset);
        check_tag(place, offset, tag);
        if (first == '"' || first == '\'') {
            builder_.add_text(place, anchor, quoted_text(start, value));
        } else if (first == '>') {
            builder_.add_text(place, anchor,
                              mend_folded(restore_scalar(value), source_.text().substr(start)));
        } else if (value.empty() && !is_block) {
            builder_.add_blank(place, anchor);
        } else {
            builder_.add_text(place, anchor, restore_scalar(value));
        }
    }

    void OnSequenceStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                         YAML::EmitterStyle::value style) override {
        open(mark, tag, anchor, style, Node::Kind::list);
    }
    void OnMapStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                    YAML::EmitterStyle::value style) override {
        open(mark, tag, anchor, style, Node::Kind::map);
    }
    void OnSequenceEnd() override { close(); }
    void OnMapEnd() override { close(); }

private:
    struct Collection {
        bool is_map = false;
        bool is_block = false;
        std::size_t line = 0;
        std::size_t children = 0;
        // Of a map's latest key.
        std::size_t key_offset = 0;
        std::size_t key_column = 0;

        [[nodiscard]] bool awaits_key() const { return is_map && children % 2 == 0; }
        [[nodiscard]] bool awaits_block_value() const { return is_map && is_block && !awaits_key(); }
    };

    [[nodiscard]] bool is_complete() const { return builder_.root() != nullptr; }

    [[noreturn]] void fail(std::size_t offset, std::string_view problem) {
        const Mark mark = source_.mark_at(offset);
        diagnostics_.fail(mark, fmt::format("{}{}", problem, likely_cause(diagnostics_.line(mark.line))));
    }

    Mark begin_node(std::size_t offset) {
        last_offset_ = std::max(last_offset_, offset);
        const Mark mark = source_.mark_at(last_offset_);
        if (is_complete()) {
            diagnostics_.fail(mark, "a second YAML document starts here; give each suite a file of its own");
        }
        if (!open_.empty()) {
            Collection& parent = open_.back();
            if (parent.awaits_key()) {
                parent.key_offset = offset;
                parent.key_column = mark.column;
            }
            ++parent.children;
        }
        return mark;
    }

    void open(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
              YAML::EmitterStyle::value style, Node::Kind kind) {
        const bool is_block = style == YAML::EmitterStyle::Block;
        if (!is_block) {
            check_indented(mark);
        }
        const Mark place = begin_node(offset_of(mark));
        check_tag(place, offset_of(mark), tag);
        builder_.open(place, anchor, kind);
        open_.push_back({.is_map = kind == Node::Kind::map, .is_block = is_block, .line = place.line});
    }

    void close() {
        open_.pop_back();
        builder_.close();
    }

    // yaml-cpp makes up a blank for what is missing in "[a,,b]", in ": b", and after a key with no colon.
    void check_may_be_blank(std::size_t offset) {
        if (open_.empty()) {
            return;
        }
        const Collection& parent = open_.back();
        if (parent.awaits_key()) {
            fail(offset,
                 "expected a key and its colon on one line; put quotes around a key that is empty or a sign");
        }
        if (!parent.is_map && !parent.is_block) {
            fail(offset, "expected a value; put quotes around one that is empty or a comma");
        }
        if (parent.awaits_block_value() && offset == parent.key_offset) {
            fail(offset, "expected a colon and a space after this key");
        }
    }

    // yaml-cpp takes a key with no colon for the value of a blank key above it.
    void check_indented(const YAML::Mark& mark) {
        if (open_.empty() || !open_.back().awaits_block_value()) {
            return;
        }
        const Collection& map = open_.back();
        const std::size_t offset = offset_of(mark);
        if (std::cmp_greater(mark.column, map.key_column)) {
            return;
        }
        const std::size_t previous = source_.text().find_last_not_of(' ', offset - 1);
        if (source_.at(previous) == '\n') {
            fail(offset, "expected a colon and a space after this key; a value would be indented further");
        }
    }

    // yaml-cpp measures indentation from an anchor that comes first, and so may end the text too early.
    void check_block_text(std::size_t offset, std::size_t start, const std::string& value) {
        const bool states_indentation = source_.text().substr(start, 3).find_first_of("123456789") != npos;
        const bool is_empty = value.find_first_not_of('\n') == npos;
        if ((states_indentation || is_empty) && source_.properties_come_first(offset)) {
            fail(offset, "put this text in double quotes, or indent it further than its anchor, with no "
                         "number after the | or >");
        }
    }

    // yaml-cpp gives the tag "?" to plain text, and "!" both to quoted text and for a ! that was written.
    void check_tag(Mark place, std::size_t offset, const std::string& tag) {
        if (tag == "?" || tag == "tag:yaml.org,2002:str") {
            return;
        }
        const std::string_view properties =
            source_.text().substr(offset, source_.skip_properties(offset) - offset);
        if (tag != "!" || properties.substr(0, properties.find('#')).find('!') != npos) {
            diagnostics_.error(place,
                               "YAML tags are not supported; put quotes around a value that starts with !");
        }
    }

    std::string quoted_text(std::size_t start, const std::string& value) {
        const std::size_t end = source_.closing_quote(start);
        if (end == npos || end >= size_) {
            fail(start, "this quote is never closed");
        }
        if (ends_with_empty_line(source_.text().substr(start, end - start))) {
            return read_quoted(source_.text().substr(start, end + 1 - start));
        }
        return restore_scalar(value);
    }

    Source& source_;
    Diagnostics& diagnostics_;
    Builder builder_;
    std::vector<Collection> open_;
    std::size_t last_offset_ = 0; // Of the latest node.
    std::size_t size_ = 0;        // Of the text that yaml-cpp was given.
};

// yaml-cpp names only the `end` at which it gave up on a quote. If a line feed follows that and nothing else,
// it passes the quoted text on instead, and the Parser fails at the opening quote.
void point_at_open_quote(Source& source, std::size_t end, Diagnostics& diagnostics) {
    std::deque<Node> discarded;
    Parser parser(source, discarded, diagnostics);
    try {
        parser.parse(std::string(source.text().substr(0, end)) + "\n");
    } catch (const YAML::ParserException& error) {
        parser.report(error);
    }
}

} // namespace

const Node& parse_document(std::string_view bytes, std::deque<Node>& nodes, Diagnostics& diagnostics) {
    Source source(bytes, diagnostics);
    Parser parser(source, nodes, diagnostics);
    try {
        return parser.parse(source.text().substr(0, size_worth_parsing(source.text())));
    } catch (const YAML::ParserException& error) {
        if (error.msg == YAML::ErrorMsg::EOF_IN_SCALAR || error.msg == YAML::ErrorMsg::DOC_IN_SCALAR) {
            point_at_open_quote(source, offset_of(error.mark), diagnostics);
        }
        parser.report(error);
    }
}

} // namespace usbox::yaml
