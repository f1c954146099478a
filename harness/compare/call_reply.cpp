#include "harness/compare/call_reply.hpp"

#include "harness/compare/value_match.hpp"
#include "harness/text/strings.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace usbox {
namespace {

using Kind = CallReply::Kind;

// Without its package or namespace.
std::string_view simple_name(std::string_view name) {
    return name.substr(name.find_last_of(".:$") + 1);
}

bool raised_as_expected(const CallReply& reply, std::string_view expected) {
    const auto is_expected = [&](std::string_view name) {
        return simple_name(name) == simple_name(expected);
    };
    // A call that does not fit its function must not pass for raising just any Exception.
    if (reply.kind == Kind::refused) {
        return is_expected(reply.names.front());
    }
    return reply.kind == Kind::raised && std::ranges::any_of(reply.names, is_expected);
}

std::string describe_exception(const CallReply& reply) {
    std::string text = headline(reply.names.front());
    if (!trim(reply.message).empty()) {
        text += ": " + headline(reply.message);
    }
    return text;
}

std::string type_of(const Value& value) {
    if (value.is_number()) {
        return "number";
    }
    if (value.kind == Value::Kind::string) {
        return "string";
    }
    if (value.kind == Value::Kind::sequence || value.is_unordered()) {
        return headline(value.text);
    }
    return {};
}

bool is_nothing(const Value& value) {
    constexpr auto words = name_list("None", "undefined", "void");
    return value.kind == Value::Kind::word && std::ranges::count(words, value.text) > 0;
}

std::string hint_for(const Value& expected, const Value& actual, const Comparison& comparison,
                     std::string_view printed) {
    if (is_nothing(actual)) {
        const bool printed_it =
            trim(printed) == (expected.kind == Value::Kind::string ? expected.text : show(expected));
        return printed_it ? "it printed the value, but must return it" : "it may have ended without a return";
    }
    const auto [path, wanted, found] = locate_difference(expected, actual, comparison);
    const std::string subject = path.empty() ? "it" : path;
    if (!type_of(*wanted).empty() && !type_of(*found).empty() && type_of(*wanted) != type_of(*found)) {
        return fmt::format("{} is of type {}, not {}", subject, type_of(*found), type_of(*wanted));
    }
    if (wanted->kind == found->kind && wanted->items.size() != found->items.size()) {
        return fmt::format("{} has {}, not {}", subject, counted(found->items.size(), "item"),
                           wanted->items.size());
    }
    if (path.empty()) {
        return {};
    }
    return fmt::format("{} is {}, not {}", path, show(*found), show(*wanted));
}

std::optional<CallFault> compare_values(const Value& expected, std::string_view encoding,
                                        const Comparison& comparison, std::string_view printed) {
    try {
        const Value actual = parse_value(encoding);
        if (values_match(expected, actual, comparison)) {
            return std::nullopt;
        }
        return CallFault{.message = fmt::format("returned {}, expected {}", show(actual), show(expected)),
                         .hint = hint_for(expected, actual, comparison, printed)};
    } catch (const BadValue& what) {
        return CallFault{.message = fmt::format("returned {}, expected {}", what.what(), show(expected))};
    }
}

} // namespace

std::optional<CallReply> parse_reply(std::string_view text) {
    const std::size_t line_end = text.find('\n');
    const auto kind = from_name<Kind>(text.substr(0, line_end));
    if (!kind || line_end == std::string_view::npos) {
        return std::nullopt;
    }
    CallReply reply{.kind = *kind, .value = text.substr(line_end + 1)};
    if (reply.kind == Kind::returned) {
        return reply;
    }
    try {
        for (const Value& item : parse_value(reply.value).items) {
            reply.names.push_back(item.text);
        }
    } catch (const BadValue&) {
        return std::nullopt;
    }
    if (reply.names.size() < 2) {
        return std::nullopt;
    }
    reply.message = reply.names.front();
    reply.names.erase(reply.names.begin());
    return reply;
}

std::string describe(const CallReply& reply) {
    switch (reply.kind) {
    case Kind::raised:
    case Kind::refused:
        return "raised " + describe_exception(reply);
    case Kind::unready:
        return "was not called: its setup raised " + describe_exception(reply);
    case Kind::unfit:
        return "could not be called: " + headline(reply.message);
    case Kind::missing:
        return "could not be called: the program does not define " + headline(reply.names.front());
    case Kind::returned:
        break;
    }
    try {
        return "returned " + show(parse_value(reply.value));
    } catch (const BadValue& what) {
        return fmt::format("returned {}", what.what());
    }
}

bool returned_nothing(const CallReply& reply) {
    return reply.kind == Kind::returned && is_nothing(parse_value(reply.value));
}

std::optional<CallFault> find_fault(const CallReply& reply, const CallExpectation& expected,
                                    std::string_view printed) {
    if (reply.kind == Kind::missing) {
        return CallFault{Verdict::runtime_error, describe(reply), headline(reply.message)};
    }
    if (reply.kind == Kind::unready || reply.kind == Kind::unfit) {
        return CallFault{.verdict = Verdict::runtime_error, .message = describe(reply)};
    }
    const bool has_returned = reply.kind == Kind::returned;
    const Verdict verdict = has_returned ? Verdict::wrong_answer : Verdict::runtime_error;
    if (expected.raises) {
        if (raised_as_expected(reply, *expected.raises)) {
            return std::nullopt;
        }
        return CallFault{.verdict = verdict,
                         .message = fmt::format("{}, expected it to raise {}", describe(reply),
                                                visible_line(*expected.raises))};
    }
    if (!expected.value) {
        return has_returned ? std::nullopt
                            : std::optional(CallFault{.verdict = verdict, .message = describe(reply)});
    }
    const Value wanted = parse_value(*expected.value);
    if (has_returned) {
        return compare_values(wanted, reply.value, expected.comparison, printed);
    }
    return CallFault{.verdict = verdict,
                     .message = fmt::format("{}, expected {}", describe(reply), show(wanted))};
}

} // namespace usbox
