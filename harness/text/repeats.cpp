#include "harness/text/repeats.hpp"

#include "harness/os/split.hpp"

#include <algorithm>
#include <map>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace usbox {
namespace {

constexpr std::size_t least_places_of_same_message = 3;
constexpr std::size_t least_places_of_like_messages = 11;

// What is left of a message without its quotations, its numbers and its advice.
std::string shape_of(std::string_view message) {
    std::string shape;
    bool is_quoted = false;
    for (const char character : message) {
        const bool is_digit = character >= '0' && character <= '9';
        if (character == '"') {
            is_quoted = !is_quoted;
        } else if (character == ';' && !is_quoted) {
            break;
        } else if (!is_quoted && !is_digit) {
            shape += character;
        }
    }
    return shape;
}

// The first quotation in `message` that `model` does not have in its place, or else all of `message`.
std::string own_subject(std::string_view message, std::string_view model) {
    for (std::string_view rest = message; !rest.empty();) {
        os::take_field(rest, '"');
        os::take_field(model, '"');
        const std::string_view quotation = os::take_field(rest, '"');
        if (quotation != os::take_field(model, '"')) {
            return fmt::format("\"{}\"", quotation);
        }
    }
    return std::string(message);
}

// Messages that are alike, at one place.
struct Place {
    Mark mark;
    std::string_view message; // The first.
    std::string shape;
    std::vector<std::string> other_subjects;
    std::vector<std::string> other_lines; // Of the later places that were folded into this one.
    bool is_folded = false;
};

std::vector<Place> places_of(const MarkedMessages& messages) {
    std::vector<Place> places;
    std::map<std::pair<Mark, std::string>, std::size_t> known;
    for (const auto& [mark, message] : messages) {
        std::string shape = shape_of(message);
        const auto [found, is_new] = known.try_emplace({mark, shape}, places.size());
        if (is_new) {
            places.push_back({.mark = mark, .message = message, .shape = std::move(shape)});
        } else {
            Place& place = places[found->second];
            place.other_subjects.push_back(own_subject(message, place.message));
        }
    }
    return places;
}

// Folds the places that share a key into the first of them, if there are at least `least`.
template <typename Key>
void fold_places(std::vector<Place>& places, Key Place::* key, std::size_t least) {
    std::map<std::string_view, std::vector<Place*>> groups;
    for (Place& place : places) {
        if (!place.is_folded) {
            groups[place.*key].push_back(&place);
        }
    }
    for (const auto& [text, group] : groups) {
        if (group.size() < least) {
            continue;
        }
        for (Place* later : std::span(group).subspan(1)) {
            later->is_folded = true;
            group.front()->other_lines.push_back(std::to_string(later->mark.line + 1));
        }
    }
}

std::string repeats_of(const Place& place) {
    std::vector<std::string> parts;
    if (!place.other_subjects.empty()) {
        parts.push_back("for " + first_few(place.other_subjects));
    }
    if (!place.other_lines.empty()) {
        parts.push_back("on lines " + first_few(place.other_lines));
    }
    if (parts.empty()) {
        return {};
    }
    return fmt::format("likewise {}", fmt::join(parts, "; and "));
}

} // namespace

std::vector<FoldedMessage> fold_repeats(const MarkedMessages& messages) {
    std::vector<Place> places = places_of(messages);
    fold_places(places, &Place::shape, least_places_of_like_messages);
    fold_places(places, &Place::message, least_places_of_same_message);
    std::vector<FoldedMessage> mistakes;
    for (const Place& place : places) {
        if (!place.is_folded) {
            mistakes.push_back(
                {.mark = place.mark, .message = std::string(place.message), .repeats = repeats_of(place)});
        }
    }
    return mistakes;
}

std::string first_few(std::span<const std::string> items) {
    constexpr std::size_t most = 5;
    const std::span<const std::string> shown = items.first(std::min(items.size(), most));
    std::string text = fmt::format("{}", fmt::join(shown, ", "));
    if (items.size() > most) {
        text += fmt::format(" and {} more", items.size() - most);
    }
    return text;
}

} // namespace usbox
