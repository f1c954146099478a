#pragma once

// Which templates a box keeps.
//
//   1. A run is forked from the template of its kind that has the most of its imports, and no others.
//   2. A template costs about one cold start. So it is wanted only once two runs have had to do without it.
//   3. It is started when the box is next prepared, while no file of a run is there for it to load.
//   4. One that fails to start is not tried again. Past a few, the one that has been idle longest is ended.

#include "harness/box/box.hpp"
#include "harness/box/template_process.hpp"

#include <list>
#include <map>

namespace usbox {

// Past this, a box ends all but its newest template, the longest idle first.
inline constexpr Bytes most_memory_of_templates = mebibytes(128);

// What a box's templates hold.
struct Residents {
    Tasks tasks;
    Bytes memory;
};

class Templates {
public:
    // Chooses `current` for a run. `input` is its stdin.
    void choose(const Command& command, const Limits& limits, int input);
    // That the last run was forked from. Null if it started cold.
    [[nodiscard]] const TemplateProcess* current() const { return current_; }
    [[nodiscard]] const Limits& current_limits() const { return limits_; }

    [[nodiscard]] bool is_one_wanted() const { return wanted_.has_value(); }
    void start_wanted(const protocol::Channel& box);
    // For when the box's view or folders are replaced.
    void end_all();

    [[nodiscard]] Residents residents() const;

private:
    void note_lack(TemplateRecipe recipe);
    void end_longest_idle();

    std::list<std::unique_ptr<TemplateProcess>> processes_; // The last to be used comes first.
    const TemplateProcess* current_ = nullptr;
    Limits limits_;
    std::set<TemplateRecipe> lacked_once_;
    std::set<TemplateRecipe> failed_;
    std::optional<TemplateRecipe> wanted_;
};

} // namespace usbox
