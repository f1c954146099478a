#include "harness/package/promise_words.hpp"

#include "harness/text/repeats.hpp"
#include "harness/text/strings.hpp"

#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace usbox {

std::string codes_of(const PackageVerdicts& verdicts, std::string_view separator) {
    std::vector<std::string_view> codes;
    for (const PackageVerdict verdict : verdicts) {
        codes.push_back(name_of(verdict));
    }
    return fmt::format("{}", fmt::join(codes, separator));
}

std::string behaviour_of(const PackageVerdicts& verdicts) {
    constexpr auto behaviours = name_list("passes", "gives a wrong answer", "runs out of time", "crashes");
    std::vector<std::string_view> words;
    for (const PackageVerdict verdict : verdicts) {
        words.push_back(behaviours.at(static_cast<std::size_t>(verdict)));
    }
    return fmt::format("{}", fmt::join(words, " or "));
}

std::string scope_of(const Promise& promise) {
    if (promise.cases.empty()) {
        return {};
    }
    return " in " + visible_line(first_few(promise.cases));
}

std::string permitted_in_words(const Promise& promise) {
    if (promise.permitted == PackageVerdicts{PackageVerdict::accepted}) {
        return "It passes every case" + scope_of(promise);
    }
    PackageVerdicts forbidden = any_package_verdict;
    std::erase_if(forbidden, [&](PackageVerdict verdict) { return promise.permitted.contains(verdict); });
    return fmt::format("It never {} on a case{}", behaviour_of(forbidden), scope_of(promise));
}

std::string required_in_words(const Promise& promise) {
    return fmt::format("It {} on at least one case{}", behaviour_of(promise.required), scope_of(promise));
}

std::string message_in_words(const Promise& promise) {
    return fmt::format("The judge's message has {} on at least one case{}", quote(promise.message),
                       scope_of(promise));
}

std::string score_in_words(const Promise& promise) {
    const auto [least, most] = promise.score.value();
    if (least == most) {
        return fmt::format("It scores {:g}{}", least, scope_of(promise));
    }
    return fmt::format("It scores from {:g} to {:g}{}", least, most, scope_of(promise));
}

} // namespace usbox
