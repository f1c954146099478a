#include "harness/compare/json_text.hpp"

#include "harness/text/strings.hpp"

#include <algorithm>
#include <istream>
#include <streambuf>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace usbox {
namespace {

using Kind = JsonNode::Kind;

constexpr std::string_view white_space = " \t\r\n";

// Tells how far the library has read, which its events do not.
class TextBuffer final : public std::streambuf {
public:
    explicit TextBuffer(std::string_view text) {
        // NOLINTNEXTLINE(cppcoreguidelines-pro-type-const-cast): nothing is ever put back
        char* begin = const_cast<char*>(text.data());
        setg(begin, begin, begin + text.size());
    }

    [[nodiscard]] std::size_t offset() const { return static_cast<std::size_t>(gptr() - eback()); }
    void seek(std::size_t offset) { setg(eback(), eback() + offset, egptr()); }
};

std::uint32_t narrow(std::size_t offset) {
    return static_cast<std::uint32_t>(offset);
}

// Takes the library's events. Each returns whether to go on.
class NodeBuilder final : public nlohmann::json::json_sax_t {
public:
    NodeBuilder(JsonText& json, std::size_t most_nodes)
        : json_(json), buffer_(json.text), most_nodes_(most_nodes) {}

    void read_all() {
        const std::string_view text = json_.text;
        json_.nodes.push_back({.kind = Kind::array, .end = narrow(text.size())});
        std::istream stream(&buffer_);
        for (std::size_t start = text.find_first_not_of(white_space); start != std::string_view::npos;
             start = text.find_first_not_of(white_space, last_end_)) {
            const bool touches_the_last = start == last_end_ && start > 0;
            // The library would skip a byte order mark before any value.
            if (touches_the_last || text.substr(start).starts_with(byte_order_mark)) {
                fail(JsonFault::Kind::syntax, start);
                return;
            }
            buffer_.seek(start);
            if (!nlohmann::json::sax_parse(stream, this, nlohmann::json::input_format_t::json, false)) {
                return;
            }
        }
        json_.nodes.front().next = narrow(json_.nodes.size());
    }

    bool null() override { return add(Kind::word, buffer_.offset()); }
    bool boolean(bool /*value*/) override { return add(Kind::word, buffer_.offset()); }
    // The library has read one character past a number, unless the text ends there.
    bool number_integer(number_integer_t value) override {
        return add_number(value == 0 ? std::string_view("-0").size() : fmt::format_int(value).size());
    }
    bool number_unsigned(number_unsigned_t value) override {
        return add_number(fmt::format_int(value).size());
    }
    bool number_float(number_float_t /*value*/, const string_t& written) override {
        return add_number(written.size());
    }
    bool string(string_t& value) override {
        if (!add(Kind::string, buffer_.offset())) {
            return false;
        }
        json_.nodes.back().decoded_begin = narrow(json_.strings.size());
        json_.strings += value;
        json_.nodes.back().decoded_end = narrow(json_.strings.size());
        return true;
    }
    bool key(string_t& value) override { return string(value); }
    bool binary(binary_t& /*value*/) override { return false; }
    bool start_object(std::size_t /*size*/) override { return open(Kind::object); }
    bool start_array(std::size_t /*size*/) override { return open(Kind::array); }
    bool end_object() override { return close(); }
    bool end_array() override { return close(); }
    bool parse_error(std::size_t /*position*/, const std::string& /*token*/,
                     const nlohmann::json::exception& /*error*/) override {
        return fail(JsonFault::Kind::syntax, next_start());
    }

private:
    [[nodiscard]] std::size_t next_start() const {
        return std::min(json_.text.find_first_not_of(" \t\r\n,:", last_end_), json_.text.size());
    }

    bool fail(JsonFault::Kind kind, std::size_t offset) {
        json_.fault = {.kind = kind, .offset = offset};
        return false;
    }

    bool add(Kind kind, std::size_t end) {
        const std::size_t begin = next_start();
        if (json_.nodes.size() >= most_nodes_) {
            return fail(JsonFault::Kind::too_many_nodes, begin);
        }
        json_.nodes.push_back({.kind = kind,
                               .begin = narrow(begin),
                               .end = narrow(end),
                               .next = narrow(json_.nodes.size() + 1)});
        last_end_ = end;
        return true;
    }

    bool add_number(std::size_t size) { return add(Kind::number, next_start() + size); }

    bool open(Kind kind) {
        if (open_.size() == max_json_depth) {
            return fail(JsonFault::Kind::too_deep, next_start());
        }
        open_.push_back(json_.nodes.size());
        return add(kind, buffer_.offset());
    }

    bool close() {
        JsonNode& node = json_.nodes[open_.back()];
        open_.pop_back();
        last_end_ = buffer_.offset();
        node.end = narrow(last_end_);
        node.next = narrow(json_.nodes.size());
        return true;
    }

    JsonText& json_;
    TextBuffer buffer_;
    std::size_t most_nodes_;
    std::vector<std::size_t> open_;
    std::size_t last_end_ = 0; // Of the latest token that is not a comma or a colon.
};

} // namespace

JsonText read_json(std::string_view text, std::size_t most_nodes) {
    if (text.starts_with(byte_order_mark)) {
        text.remove_prefix(byte_order_mark.size());
    }
    JsonText json{.text = text};
    if (text.size() > max_json_size) {
        json.fault = {.kind = JsonFault::Kind::too_large};
    } else {
        NodeBuilder(json, most_nodes).read_all();
    }
    return json;
}

} // namespace usbox
