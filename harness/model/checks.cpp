#include "harness/model/checks.hpp"

#include "harness/text/strings.hpp"

#include <variant>

namespace usbox {

bool fails_a_check(const TestResult& result, const Report& report) {
    const bool has_exited = result.exit && std::holds_alternative<Exited>(*result.exit);
    if (!report.info_of(result).is_check || result.verdict != Verdict::runtime_error || !has_exited) {
        return false;
    }
    const bool is_explained = result.why().mistake || !result.why().hint.empty();
    return result.counting == Counting::penalty || !is_explained;
}

std::string what_check_found(const TestResult& result) {
    if (const std::string_view found = trim(result.output); !found.empty()) {
        return "it found: " + headline(found);
    }
    if (const std::string_view complaint = trim(result.errors); !complaint.empty()) {
        return "it said: " + headline(complaint);
    }
    return "it printed nothing";
}

} // namespace usbox
