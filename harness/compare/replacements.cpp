#include "harness/compare/replacements.hpp"

#include "harness/model/units.hpp"
#include "harness/text/search.hpp"
#include "harness/text/strings.hpp"

#include <algorithm>
#include <chrono>
#include <ctime>
#include <span>
#include <stdexcept>

#include <fmt/core.h>

namespace usbox {
namespace {

constexpr Bytes most_growth = mebibytes(256);

// Calls `on_text` with each character of `with` that stands for itself, and `on_group` with each group's
// number.
template <typename OnText, typename OnGroup>
void scan(std::string_view with, OnText on_text, OnGroup on_group) {
    for (std::size_t at = 0; at < with.size(); ++at) {
        const char escaped = with[at] == '\\' && at + 1 < with.size() ? with[at + 1] : '\0';
        if (escaped >= '0' && escaped <= '9') {
            on_group(static_cast<std::size_t>(escaped - '0'));
            ++at;
            continue;
        }
        on_text(with[at]);
        if (escaped == '\\') {
            ++at;
        }
    }
}

// One search takes linear time, but a pattern such as `a.*b|a` reads to the end of the line for each match.
// This ends such work, at many times the cost of any other.
class SearchBudget {
public:
    explicit SearchBudget(std::size_t bytes)
        : allowed_(std::chrono::seconds(5) + std::chrono::microseconds(bytes)) {}

    // To be asked after each search.
    bool is_spent() {
        constexpr std::size_t searches_between_looks = 16;
        allowed_ += std::chrono::microseconds(10);
        if (++searches_ % searches_between_looks != 0) {
            return false;
        }
        timespec now{};
        ::clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
        const Duration used = std::chrono::seconds(now.tv_sec) + Duration(now.tv_nsec);
        if (searches_ == searches_between_looks) {
            started_ = used;
        }
        return used - started_ > allowed_;
    }

private:
    Duration allowed_;
    Duration started_{};
    std::size_t searches_ = 0;
};

std::size_t next_character(std::string_view text, std::size_t at) {
    ++at;
    while (at < text.size() && !starts_character(text[at])) {
        ++at;
    }
    return at;
}

std::string replace_all(std::string_view text, const Replacement& rule, std::size_t most_bytes) {
    std::vector<std::string_view> groups(highest_group_in(rule.with) + 1);
    SearchBudget budget(text.size());
    std::string result;
    std::size_t copied = 0;
    std::size_t from = 0;
    while (from <= text.size() && rule.pattern.find_from(text, from, groups)) {
        const auto start = static_cast<std::size_t>(groups[0].data() - text.data());
        const bool is_empty = groups[0].empty();
        // As in sed, an empty match does not count where the last match ended.
        if (!is_empty || start != copied || from == 0) {
            result += text.substr(copied, start - copied);
            scan(
                rule.with, [&](char character) { result += character; },
                [&](std::size_t group) { result += groups[group]; });
            copied = start + groups[0].size();
        }
        from = is_empty ? next_character(text, start) : copied;
        if (result.size() > most_bytes) {
            throw std::runtime_error(fmt::format("replacing {} makes the text more than {} longer",
                                                 quote(rule.pattern.source()), to_string(most_growth)));
        }
        if (budget.is_spent()) {
            throw std::runtime_error(
                fmt::format("replacing {} takes too long, because it reads far past each of its matches",
                            quote(rule.pattern.source())));
        }
    }
    return result.append(text.substr(copied));
}

} // namespace

std::size_t highest_group_in(std::string_view with) {
    std::size_t highest = 0;
    scan(with, [](char) {}, [&](std::size_t group) { highest = std::max(highest, group); });
    return highest;
}

std::string Replacements::applied_to(std::string_view text) const {
    std::string result(text);
    for (const Replacement& rule : rules_) {
        result = replace_all(result, rule, text.size() + most_growth.count);
    }
    return result;
}

std::string with_each_replaced(std::string_view text, std::string_view from, std::string_view to) {
    std::string result;
    while (const auto at = find_text(text, from)) {
        result.append(text.substr(0, *at)).append(to);
        text.remove_prefix(*at + from.size());
    }
    return result.append(text);
}

} // namespace usbox
