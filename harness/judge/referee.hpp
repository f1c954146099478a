#pragma once

#include "harness/build/builder.hpp"
#include "harness/suite/suite.hpp"

namespace usbox {

// What a checker or an interactor made of a run.
struct Ruling {
    bool accepted = false;
    std::optional<Credit> credit;
    std::string message; // For the student too.
    std::string staff_message;
};

// Runs a checker or an interactor in a box apart from the program's. One that does anything but give a
// ruling makes these throw, which is a harness error.
class Referee {
public:
    Referee(const Judge& judge, const Build& build, const Stage& stage, Worker& worker,
            const Bindings& bindings, const EventLog& log)
        : judge_(judge), build_(build), stage_(stage), worker_(worker), bindings_(bindings), log_(log) {}

    Ruling check(std::string_view input, std::string_view answer, std::string_view output);

    struct Interaction {
        Ruling ruling;
        bool was_first = false;
        std::string transcript; // What a testlib interactor wrote for a checker.
    };
    // Runs `command` in the box of `tester`, and fills in `execution`.
    Interaction interact(std::string_view input, std::string_view answer, Worker& tester,
                         const Command& command, const Limits& limits, Execution& execution, EventLog& log);

private:
    // Prepares the box with the judge's files and `texts`, and returns its command.
    Command set_up(const std::vector<std::pair<const char*, std::string_view>>& texts,
                   std::vector<const char*> arguments, const Limits& limits);
    [[nodiscard]] Ruling read_ruling(std::string_view role, const Execution& execution) const;
    [[nodiscard]] std::optional<std::string> read_file(const std::string& name) const;

    const Judge& judge_;
    const Build& build_;
    const Stage& stage_;
    Worker& worker_;
    const Bindings& bindings_;
    const EventLog& log_;
};

} // namespace usbox
