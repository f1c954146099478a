#pragma once

#include "harness/judge/executor.hpp"

#include <deque>

namespace usbox::testing {

// What a made-up run does.
struct Act {
    Outcome outcome{.exit = Exited{0}};
    std::string output;
    std::string errors;
    std::map<std::string, std::string> files; // That it writes.
    std::function<void()> fail;               // Throws in place of running, if it is not empty.
};

// Plays prepared acts in their order, and starts no process.
class FakeExecutor final : public Executor {
public:
    struct Call {
        Side side{};
        std::vector<std::string> words;
        std::string input;
        Limits limits;
    };

    void in_fresh_folder(const Stage& stage, std::span<const Placement> files, const Limits& limits,
                         const std::function<void()>& work) override;
    void prepare_judge(const Stage& stage, std::span<const Placement> files, const Limits& limits) override;
    void bind(Side side, Bindings& bindings, const Limits& limits) const override;
    [[nodiscard]] std::string working_path() const override { return "/box"; }
    [[nodiscard]] const std::filesystem::path& spool_folder() const override { return spool_folder_; }
    void run(Side side, const Participant& participant, std::string_view input) override;
    // The program prints all that it will, and never waits.
    void run_on_terminal(const Participant& program, const TerminalUse& use) override;
    // The program's act comes before the interactor's.
    bool converse(const Participant& program, const Participant& interactor,
                  const std::function<bool(const Exit&)>& goes_on) override;
    [[nodiscard]] WrittenFile read_file(Side side, const std::string& name) const override;
    [[nodiscard]] std::vector<std::string> list_folder(Side side, const std::string& name) const override;
    std::optional<std::string> take_sanitizer_report() override;

    std::deque<Act> acts;
    bool interactor_is_first = false;
    std::optional<std::string> sanitizer_report;
    std::vector<Call> calls;
    std::map<Side, std::map<std::string, std::string>> folders;

private:
    void fill(Side side, std::span<const Placement> files);

    std::filesystem::path spool_folder_ = std::filesystem::temp_directory_path();
};

} // namespace usbox::testing
