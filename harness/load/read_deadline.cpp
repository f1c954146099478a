#include "harness/load/read_deadline.hpp"

#include "harness/text/durations.hpp"
#include "harness/text/numbers.hpp"

#include <fmt/core.h>

namespace usbox {
namespace {

Points read_percentage(Reader& reader, const Node& node) {
    const std::string text = reader.word(node).fill();
    const auto share = parse_percentage(text);
    if (!share || share->numerator > share->denominator) {
        reader.error(node, fmt::format("expected a percentage from 0% to 100%, but found {}", quote(text)));
        return {};
    }
    return {.numerator = share->numerator, .denominator = share->denominator};
}

std::chrono::seconds read_period(Reader& reader, const Node& node, std::chrono::seconds least) {
    const std::string text = reader.word(node).fill();
    const auto period = parse_period(text);
    if (!period || *period < least) {
        reader.error(
            node,
            fmt::format("expected a length of time with its unit (s, m, h or d), such as 15m, but found {}",
                        quote(text)));
    }
    return period.value_or(least);
}

} // namespace

void read_deadline(Reader& reader, const Node& root, Suite& suite) {
    if (const Node* due = root.find("due")) {
        const std::string text = reader.word(*due).fill();
        suite.due = parse_local_time(text);
        if (!suite.due) {
            reader.error(
                *due, fmt::format("expected a date such as 2027-01-15 23:59, with no time zone, but found {}",
                                  quote(text)));
        }
    }
    const Node* late = root.find("late");
    if (late == nullptr) {
        return;
    }
    reader.check_keys(*late, name_list("penalty", "per", "grace", "at_most"));
    LatePolicy& policy = suite.late.emplace();
    if (const Node* penalty = late->find("penalty")) {
        policy.penalty = read_percentage(reader, *penalty);
    } else {
        reader.error(*late, "a late policy needs a penalty, such as { penalty: 10%, per: day }");
    }
    if (const Node* period = late->find("per")) {
        policy.period = read_period(reader, *period, std::chrono::seconds(1));
    }
    if (const Node* grace = late->find("grace")) {
        policy.grace = read_period(reader, *grace, {});
    }
    if (const Node* most = late->find("at_most")) {
        policy.at_most = read_percentage(reader, *most);
    }
    if (root.find("due") == nullptr) {
        reader.error(*late, "a late policy needs a due date");
    }
}

} // namespace usbox
