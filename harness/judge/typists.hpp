#pragma once

// The two ways in which a test uses a terminal. Both are pure: they know only what they are told.

#include "harness/compare/compare.hpp"
#include "harness/suite/dialogue.hpp"
#include "harness/supervisor/typist.hpp"

#include <span>

namespace usbox {

// Types the next line of `input` whenever the program waits, and after the last one, the end of input.
// Throws std::runtime_error for a line that is too long to type.
class InputTypist final : public Typist {
public:
    explicit InputTypist(std::string_view input) : rest_(input) {}

    void see(std::string_view /*text*/) override {}
    std::optional<Keys> answer(Wait wait, bool echoes) override;
    [[nodiscard]] bool has_finished() const override { return false; }

private:
    std::string_view rest_;
};

// Follows a dialogue. The rules:
//   - An `expect` is looked for in what was printed after the last match and after the last line was sent.
//   The
//     echo of that line does not count.
//   - A regular expression sees an unfinished line only once the program waits or has ended, so that it
//   cannot
//     match the first half of a number.
//   - Letter case and spaces at the ends of lines count as the comparison says.
//   - The dialogue fails when the program waits for nothing but input at a step that sends none.
class DialogueTypist final : public Typist {
public:
    explicit DialogueTypist(std::span<const DialogueStep> steps, const Comparison& comparison = {})
        : steps_(steps), ignores_case_(comparison.ignore_case),
          ignores_end_spaces_(comparison.mode != CompareMode::exact) {}

    void see(std::string_view text) override;
    std::optional<Keys> answer(Wait wait, bool echoes) override;
    [[nodiscard]] bool has_finished() const override { return is_stuck_ || is_complete(); }
    // Called once the program has ended, and all its output has been seen.
    void see_end();

    // Whether every step has been met. One that expects the end is never met here.
    [[nodiscard]] bool is_complete() const { return next_ == steps_.size(); }
    [[nodiscard]] bool expects_end() const;
    // Whether the program has done nothing since it waited for a line that was not to come.
    [[nodiscard]] bool was_left_waiting() const { return was_left_waiting_; }
    // What the next step needed, and the last line that was typed before it, as a sentence.
    [[nodiscard]] std::string unmet_step() const;
    // What was printed in place of an expected text, if it differs only in letter case or white space.
    [[nodiscard]] std::string hint() const;

private:
    enum class Lines : std::uint8_t { finished, all };

    // Adds `text` to `lines`, without what the comparison ignores.
    void append(std::string& lines, std::string_view text) const;
    [[nodiscard]] std::string normal(std::string_view text) const;
    void skip_echo(Lines lines);
    void match(Lines lines);
    std::optional<std::size_t> end_of_text(const ExpectText& step);
    std::optional<std::size_t> end_of_match(const ExpectMatch& step, Lines lines);

    std::span<const DialogueStep> steps_;
    bool ignores_case_;
    bool ignores_end_spaces_;
    std::size_t next_ = 0;
    std::string unmatched_;
    std::size_t searched_ = 0; // How much of that the next step has been tried on.
    std::optional<std::string> last_sent_;
    std::string echo_; // That may yet come.
    bool was_left_waiting_ = false;
    bool is_stuck_ = false;
};

} // namespace usbox
