#pragma once

#include <utility>
#include <variant>

namespace usbox {

template <typename... Cases>
struct Overloaded : Cases... {
    using Cases::operator()...;
};
template <typename... Cases>
Overloaded(Cases...) -> Overloaded<Cases...>;

// Calls the one of `cases` that takes what `value` holds.
template <typename Variant, typename... Cases>
decltype(auto) match(Variant&& value, Cases... cases) {
    return std::visit(Overloaded{std::move(cases)...}, std::forward<Variant>(value));
}

} // namespace usbox
