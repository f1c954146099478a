// Passes yaml-cpp's events to a Builder. yaml-cpp lets several mistakes through, such as an unclosed quote or
// a key with no colon, so each event is first checked against the text that it came from.

#include "harness/load/yaml_parser.hpp"

#include "harness/load/yaml_builder.hpp"
#include "harness/load/yaml_checks.hpp"
#include "harness/load/yaml_errors.hpp"
#include "harness/load/yaml_probe.hpp"
#include "harness/load/yaml_source.hpp"

#include <algorithm>
#include <sstream>
#include <string>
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

std::size_t column_of(const YAML::Mark& mark) {
    return static_cast<std::size_t>(std::max(mark.column, 0));
}

bool ends_with_empty_line(std::string_view text) {
    return std::ranges::count(text.substr(text.find_last_not_of(" \t\n") + 1), '\n') > 1;
}

class Parser final : public YAML::EventHandler {
public:
    Parser(Source& source, std::deque<Node>& nodes, Diagnostics& diagnostics)
        : source_(source), diagnostics_(diagnostics), checks_(source, diagnostics),
          builder_(nodes, diagnostics) {}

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
        checks_.fail(offset, problem);
    }

    void OnDocumentStart(const YAML::Mark& mark) override {
        // yaml-cpp starts a new document at anything that does not fit the last one, and may do so forever.
        const std::size_t offset = offset_of(mark);
        const bool is_announced = mark.column == 0 && source_.text().substr(offset).starts_with("---");
        if (is_complete() && !is_announced) {
            checks_.fail(offset,
                         "this is outside the map or list that the file starts with; check the indentation");
        }
    }

    void OnDocumentEnd() override {}

    void OnAnchor(const YAML::Mark& mark, const std::string& name) override {
        checks_.check_anchor(offset_of(mark), restore_scalar(name));
    }

    void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
        if (is_complete()) {
            return; // A closing "---" opens a document with nothing in it.
        }
        std::size_t offset = offset_of(mark);
        if (anchor == YAML::NullAnchor) {
            checks_.check_may_be_blank(parent(), offset);
            // The mark is that of whatever follows, which may be lines away.
            offset = source_.end_of_content(last_offset_, offset);
        }
        builder_.add_blank(begin_node(offset), anchor);
    }

    void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
        const std::size_t offset = offset_of(mark);
        checks_.check_indented(parent(), offset_of(mark), column_of(mark));
        if (!builder_.add_alias(begin_node(offset), anchor)) {
            checks_.fail(offset, no_such_anchor(source_.text().substr(offset)));
        }
    }

    void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                  const std::string& value) override {
        const std::size_t offset = offset_of(mark);
        const std::size_t start = source_.skip_properties(offset);
        const char first = source_.at(start);
        const bool is_block = first == '|' || first == '>';
        if (is_block) {
            checks_.check_block_text(offset, start, value);
        } else {
            checks_.check_indented(parent(), offset_of(mark), column_of(mark));
        }
        const Mark place = begin_node(offset);
        checks_.check_tag(place, offset, tag);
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
    [[nodiscard]] bool is_complete() const { return builder_.root() != nullptr; }

    [[nodiscard]] const Collection* parent() const { return open_.empty() ? nullptr : &open_.back(); }

    Mark begin_node(std::size_t offset) {
        last_offset_ = std::max(last_offset_, offset);
        const Mark mark = source_.mark_at(last_offset_);
        if (is_complete()) {
            diagnostics_.fail(mark, "a second YAML document starts here; give each suite a file of its own");
        }
        if (!open_.empty()) {
            Collection& collection = open_.back();
            if (collection.awaits_key()) {
                collection.key_offset = offset;
                collection.key_column = mark.column;
            }
            ++collection.children;
        }
        return mark;
    }

    void open(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
              YAML::EmitterStyle::value style, Node::Kind kind) {
        const bool is_block = style == YAML::EmitterStyle::Block;
        if (!is_block) {
            checks_.check_indented(parent(), offset_of(mark), column_of(mark));
        }
        const Mark place = begin_node(offset_of(mark));
        checks_.check_tag(place, offset_of(mark), tag);
        builder_.open(place, anchor, kind);
        open_.push_back({.is_map = kind == Node::Kind::map, .is_block = is_block, .line = place.line});
    }

    void close() {
        open_.pop_back();
        builder_.close();
    }

    std::string quoted_text(std::size_t start, const std::string& value) {
        const std::size_t end = source_.closing_quote(start);
        if (end == npos || end >= size_) {
            checks_.fail(start, "this quote is never closed");
        }
        if (ends_with_empty_line(source_.text().substr(start, end - start))) {
            return read_quoted(source_.text().substr(start, end + 1 - start));
        }
        return restore_scalar(value);
    }

    Source& source_;
    Diagnostics& diagnostics_;
    Checks checks_;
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
