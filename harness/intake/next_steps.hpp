#pragma once

// The words with which reviews of a submission's files tell staff what to do.

#include <string>
#include <string_view>

namespace usbox {

inline constexpr std::string_view give_a_score = "give a score in the overrides";

std::string ruling_or_score(std::string_view path, std::string_view name);
// " and 2 more" after the first of three, and nothing after the only one.
std::string and_more(std::size_t count);

} // namespace usbox
