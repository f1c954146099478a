// Shows a value to a reader.

#include "harness/compare/value.hpp"
#include "harness/text/strings.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/core.h>

namespace usbox {
namespace {

using Kind = Value::Kind;

// Their brackets say enough.
constexpr std::array<std::string_view, 6> unnamed_types{"list", "tuple", "set", "dict", "map", "object"};

std::string real_text(double number) {
    std::string text = fmt::format("{}", number);
    if (std::isfinite(number) && text.find_first_of(".e") == std::string::npos) {
        text += ".0";
    }
    return text;
}

class Writer {
public:
    explicit Writer(std::size_t limit) : limit_(limit) {}

    std::string finish() && { return std::move(text_); }

    void write(const Value& value) {
        switch (value.kind) {
        case Kind::real:
            text_ += real_text(value.number);
            break;
        case Kind::integer:
        case Kind::word:
            write_plain(value.text);
            break;
        case Kind::string:
            text_ += quote(value.text, limit_);
            break;
        case Kind::bytes:
            text_ += "b" + quote(value.text, limit_);
            break;
        case Kind::character:
            write_between("'", value.text, "'");
            break;
        case Kind::opaque:
            write_between("<", value.text, ">");
            break;
        case Kind::cycle:
            text_ += "<cycle>";
            break;
        case Kind::pair:
            write(value.items[0]);
            text_ += ": ";
            write(value.items[1]);
            break;
        case Kind::sequence:
        case Kind::set:
        case Kind::map:
        case Kind::object:
            write_container(value);
            break;
        }
    }

private:
    void write_plain(std::string_view text) {
        if (text.size() <= limit_) {
            text_ += visible_line(text);
        } else {
            text_ += visible_line(text.substr(0, character_start(text, limit_))) + "...";
        }
    }

    void write_between(std::string_view opening, std::string_view text, std::string_view closing) {
        text_ += opening;
        write_plain(text);
        text_ += closing;
    }

    void write_container(const Value& value) {
        if (value.kind == Kind::set && value.items.empty()) {
            write_between("", value.text, "()");
            return;
        }
        const bool is_tuple = value.kind == Kind::sequence && value.text == "tuple";
        std::string_view brackets = "{}";
        if (is_tuple || value.kind == Kind::object) {
            brackets = "()";
        } else if (value.kind == Kind::sequence) {
            brackets = "[]";
        }
        if (value.kind == Kind::object || std::ranges::count(unnamed_types, value.text) == 0) {
            write_plain(value.text);
        }
        text_ += brackets.front();
        write_items(value.items);
        if (is_tuple && value.items.size() == 1) {
            text_ += ',';
        }
        text_ += brackets.back();
    }

    void write_items(const std::vector<Value>& items) {
        for (const Value& item : items) {
            if (&item != items.data()) {
                text_ += ", ";
            }
            if (text_.size() >= limit_) {
                text_ += "...";
                return;
            }
            write(item);
        }
    }

    std::size_t limit_;
    std::string text_;
};

} // namespace

std::string show(const Value& value, std::size_t limit) {
    Writer writer(limit);
    writer.write(value);
    return std::move(writer).finish();
}

} // namespace usbox
