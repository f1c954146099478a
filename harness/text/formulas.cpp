#include "harness/text/formulas.hpp"

#include <algorithm>

namespace usbox {
namespace {

// Has `change` rewrite each piece of `text` that could be a formula, from the apostrophes before its sign on.
template <typename Change>
std::string change_formulas(std::string_view text, Change change) {
    std::string changed;
    while (!text.empty()) {
        const std::string_view piece = text.substr(0, std::min(text.find(';'), text.size() - 1) + 1);
        text.remove_prefix(piece.size());
        const std::size_t start = std::min(piece.find_first_not_of(" \t\r\n\""), piece.size());
        const std::size_t sign = piece.find_first_not_of('\'', start);
        const bool is_formula = sign != std::string_view::npos &&
                                std::string_view("=+-@").find(piece[sign]) != std::string_view::npos;
        if (is_formula) {
            changed.append(piece.substr(0, start)).append(change(piece.substr(start)));
        } else {
            changed += piece;
        }
    }
    return changed;
}

} // namespace

std::string guard_formulas(std::string_view text) {
    return change_formulas(text, [](std::string_view formula) { return "'" + std::string(formula); });
}

std::string unguard_formulas(std::string_view text) {
    return change_formulas(text, [](std::string_view formula) {
        if (formula.starts_with('\'')) {
            formula.remove_prefix(1);
        }
        return formula;
    });
}

} // namespace usbox
