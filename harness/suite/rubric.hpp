#pragma once

// The one tree that says what results are worth, for a suite's entries and a package's groups alike.
// score/score.hpp has the rules by which it is applied.

#include "harness/model/counting.hpp"
#include "harness/model/names.hpp"
#include "harness/model/points.hpp"

#include <string>
#include <vector>

namespace usbox {

struct PatternPoints {
    std::string pattern; // Of a case's name within its entry.
    Points points;
};

// What each result of one entry is worth. They cannot be listed beforehand: a framework names its own.
struct EntryPoints {
    std::size_t entry = 0;
    std::optional<Points> total;           // Shared by weight. Without it, each result has points of its own.
    std::optional<std::size_t> shares;     // Of the total. Without it, one for each result that counts.
    std::vector<PatternPoints> by_pattern; // The first that matches decides. Otherwise its weight, or 1.
    Counting counting = Counting::regular;
    bool is_manual = false;
    bool only_builds = false;
};

// A node is a group of `parts`, or the group of an `entry`'s results, or else the one case called `name`.
struct Rubric {
    enum class Aggregate : std::uint8_t {
        sum,
        mean,
        min,
        max,
        least_share,    // Each result earns that share of its points which the worst one earns of its own.
        all_or_nothing, // Each result earns its points only if all earn the whole of theirs.
    };
    friend constexpr auto names_of(Aggregate /*tag*/) -> std::array<std::string_view, 6> {
        return {"sum", "mean", "min", "max", "least_share", "all_or_nothing"};
    }
    enum class Passes : std::uint8_t { if_all_do, if_any_does, always };
    friend constexpr auto names_of(Passes /*tag*/) -> std::array<std::string_view, 3> {
        return {"if_all_do", "if_any_does", "always"};
    }
    // What a case that passes makes of a judge's score. A score that does not fit is the judge's fault.
    enum class Credits : std::uint8_t { optional, required, refused, ignored };
    friend constexpr auto names_of(Credits /*tag*/) -> std::array<std::string_view, 4> {
        return {"optional", "required", "refused", "ignored"};
    }

    std::string name;
    std::vector<Rubric> parts;
    std::optional<EntryPoints> entry;
    Aggregate aggregate = Aggregate::sum;
    Passes passes = Passes::if_all_do; // A group that does not pass scores nothing.
    bool stops_at_failure = false;     // The parts after one that fails are ignored.
    bool is_ignored = false;
    std::vector<std::string> needs; // Earlier groups, all of whose cases must pass.
    Points accepted;                // What a case earns if it passes.
    Points rejected;                // What a case earns if it does not.
    std::optional<Points> most;     // The greatest score that the node may have.
    Credits credits = Credits::optional;
    bool has_maximum = true; // Of the whole tree. Without one, every result's maximum is 0.
};

} // namespace usbox
