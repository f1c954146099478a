#pragma once

#include <gtest/gtest.h>
#include <rapidcheck.h>

namespace usbox::testing {

// Checks a RapidCheck property with a fixed seed, so that a failure can be repeated.
template <typename Property>
void for_all(Property property) {
    const rc::detail::TestParams parameters{.seed = 1, .maxSuccess = 300};
    const auto result = rc::detail::checkTestable(property, rc::detail::TestMetadata(), parameters);
    if (!result.template is<rc::detail::SuccessResult>()) {
        std::ostringstream message;
        rc::detail::printResultMessage(result, message);
        ADD_FAILURE() << message.str();
    }
}

// Within a property: some of `pieces`, strung together.
inline std::string text_from(const std::vector<std::string>& pieces) {
    std::string text;
    for (const std::string& piece :
         *rc::gen::container<std::vector<std::string>>(rc::gen::elementOf(pieces))) {
        text += piece;
    }
    return text;
}

} // namespace usbox::testing
