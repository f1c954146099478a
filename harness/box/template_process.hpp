#pragma once

#include "harness/box/channel.hpp"

#include <memory>
#include <set>

namespace usbox {

// All that shapes a template. Runs that agree in `kind` can share one.
struct TemplateRecipe {
    struct Kind {
        std::string program;
        std::vector<std::string> interpreter;
        std::vector<std::string> environment; // Without the variables that each run sets for itself.
        std::optional<Bytes> stack;           // The C library sizes its threads' stacks by it, as it starts.
        bool reads_a_pipe = false;            // Python's stdin remembers whether it can seek.

        auto operator<=>(const Kind&) const = default;
    };

    Kind kind;
    std::set<std::string> imports;

    auto operator<=>(const TemplateRecipe&) const = default;
};

// The harness's hold on one template. protocol.hpp has their conversation.
class TemplateProcess {
public:
    // Has the box at the other end of `box` start one, and waits for it. Null if it did not start cleanly.
    static std::unique_ptr<TemplateProcess> start(const protocol::Channel& box, const TemplateRecipe& recipe);

    TemplateProcess(TemplateRecipe recipe, os::Fd channel, os::Fd door)
        : recipe_(std::move(recipe)), channel_(std::move(channel)), door_(std::move(door)) {}

    // Returns once it is gone. Without this, it goes when it can.
    void end() const;

    [[nodiscard]] const TemplateRecipe& recipe() const { return recipe_; }
    [[nodiscard]] pid_t pid() const { return pid_; }
    [[nodiscard]] const protocol::HeadStart& head_start() const { return head_start_; }
    [[nodiscard]] const protocol::Channel& channel() const { return channel_; }
    [[nodiscard]] const protocol::Channel& door() const { return door_; }

private:
    bool await_readiness();

    TemplateRecipe recipe_;
    protocol::Channel channel_;
    protocol::Channel door_;
    pid_t pid_ = 0;
    protocol::HeadStart head_start_;
};

} // namespace usbox
