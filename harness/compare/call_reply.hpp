#pragma once

// What a driver says came of a call, and whether that is what the suite expects.
//
// A reply is a word, a line feed, and one encoded value:
//   returned   the call's value
//   raised     a sequence of strings: the exception's message, its class, and that class's bases
//   refused    the same, for an exception that arose in the expression and in none of the program's code
//   unready    the same, for an exception in the setup
//   unfit      the same, where the function never began: its arguments do not fit, for example
//   missing    a sequence of strings: why the program may lack it, if the driver knows, and the undefined
//   name
//
// The program can write any reply that it likes, but that gains it no more than returning a value does.

#include "harness/compare/compare.hpp"
#include "harness/model/verdict.hpp"

#include <optional>
#include <string>
#include <vector>

namespace usbox {

// Its views are of the reply's text.
struct CallReply {
    enum class Kind : std::uint8_t { returned, raised, refused, unready, unfit, missing };

    Kind kind = Kind::returned;
    std::string_view value; // Encoded.
    std::string_view message;
    std::vector<std::string_view> names; // At least one, unless it returned.
};
constexpr auto names_of(CallReply::Kind /*tag*/) {
    return name_list("returned", "raised", "refused", "unready", "unfit", "missing");
}

// Nothing unless it is a reply. A returned value is not looked into.
std::optional<CallReply> parse_reply(std::string_view text);
// What the call did, to follow its text: "returned 2", "raised KeyError: 3".
std::string describe(const CallReply& reply);
// Whether the call returned None, undefined or void.
bool returned_nothing(const CallReply& reply);

// With neither, the call only has to return.
struct CallExpectation {
    std::optional<std::string_view> value; // Encoded.
    std::optional<std::string_view> raises;
    Comparison comparison;
};

struct CallFault {
    Verdict verdict = Verdict::wrong_answer;
    std::string message; // To follow the call's text: "returned 2, expected 1".
    std::string hint;
};

// Nothing if the reply is as expected. `printed` is the call's stdout, which can only explain a fault.
std::optional<CallFault> find_fault(const CallReply& reply, const CallExpectation& expected,
                                    std::string_view printed);

} // namespace usbox
