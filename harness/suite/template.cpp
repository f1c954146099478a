#include "harness/suite/template.hpp"

#include <algorithm>

namespace usbox {

void Template::append(std::string_view text) {
    if (text.empty()) {
        return;
    }
    if (pieces_.empty() || std::holds_alternative<Slot>(pieces_.back())) {
        pieces_.emplace_back(std::string());
    }
    std::get<std::string>(pieces_.back()) += text;
}

bool Template::uses(Slot slot) const {
    return std::ranges::count(pieces_, Piece(slot)) > 0;
}

bool Template::is_fixed() const {
    return std::ranges::none_of(pieces_,
                                [](const Piece& piece) { return std::holds_alternative<Slot>(piece); });
}

std::string Template::fill(const Bindings& bindings) const {
    std::string text;
    for (const Piece& piece : pieces_) {
        if (const auto* fixed = std::get_if<std::string>(&piece)) {
            text += *fixed;
        } else if (const auto bound = bindings.find(std::get<Slot>(piece)); bound != bindings.end()) {
            std::string_view separator;
            for (const std::string& value : bound->second) {
                text.append(separator).append(value);
                separator = " ";
            }
        }
    }
    return text;
}

std::vector<std::string> fill_words(std::span<const Template> words, const Bindings& bindings) {
    std::vector<std::string> filled;
    for (const Template& word : words) {
        if (word.pieces().size() == 1 && word.uses(Slot::sources) && bindings.contains(Slot::sources)) {
            std::ranges::copy(bindings.at(Slot::sources), std::back_inserter(filled));
        } else {
            filled.push_back(word.fill(bindings));
        }
    }
    return filled;
}

} // namespace usbox
