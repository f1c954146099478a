#include "harness/launch/worker.hpp"

#include "harness/box/refusal.hpp"
#include "harness/launch/hidden_settings.hpp"
#include "harness/launch/python_start.hpp"

#include <algorithm>

namespace usbox {

void Worker::prepare(const Stage& stage, std::span<const Placement> files, const Limits& limits) {
    if (!box_ || !box_->reusable()) {
        // The old one must give up its uid and memory first.
        box_.reset();
        box_ = host_.make_box(redirection_);
    }
    box_->prepare(stage.view(), files, limits);
}

void Worker::execute(const Command& command, const Limits& limits, std::string_view input,
                     Execution& execution, EventLog& log) {
    execution.outcome =
        supervisor_.run(job(command, limits, execution, log), os::sealed_copy(input), {input.size()});
    raise_faults(execution.outcome);
}

void Worker::raise_faults(const Outcome& outcome) {
    if (outcome.caused_by<Interrupted>() != nullptr) {
        throw Interruption();
    }
    review_warm_start(outcome);
    attempt_.ended_at_a_limit = outcome.caused_by<Violation>() != nullptr;
    if (box_ && box_->has_used_tmp()) {
        attempt_.has_used_tmp = true;
    }
    if (box_ && box_->refusal() == protocol::Refusal::interruption) {
        attempt_.had_a_call_interrupted = true;
    }
    if (const auto* fault = outcome.caused_by<Fault>()) {
        raise(*fault);
    }
}

void Worker::raise_refusals(std::string_view errors) const {
    if (!box_) {
        return;
    }
    if (box_->refusal() != protocol::Refusal::none) {
        throw std::runtime_error(describe(box_->refusal()));
    }
    if (box_->modes().isolation != Isolation::basic) {
        check_for_hidden_settings(errors, box_->view());
    }
}

void Worker::raise(const Fault& fault) {
    switch (fault.kind) {
    case Fault::Kind::exec:
        throw ExecFailure(fault.reason);
    case Fault::Kind::starvation:
        throw Starvation(fault.reason);
    case Fault::Kind::pause:
        throw Pause(fault.reason);
    case Fault::Kind::shortage:
        box_.reset();
        throw HostShortage(fault.reason);
    case Fault::Kind::passing:
        box_.reset();
        throw BoxFailure(fault.reason);
    case Fault::Kind::lasting:
        break;
    }
    box_.reset();
    throw std::runtime_error(fault.reason);
}

void Worker::bind(Bindings& bindings, const Limits& limits) const {
    // A runtime needs memory beside its heap, and stack beside the program's frames.
    const Bytes memory = limits.memory.value_or(Bytes{host_.capacity().memory_bytes});
    const Bytes heap =
        std::max(memory - std::max(mebibytes(64), Bytes{memory.count / 8}), Bytes{memory.count / 4});
    const Bytes stack = std::min(limits.stack.value_or(mebibytes(1024)), mebibytes(1024));
    bindings[Slot::heap_mib] = {std::to_string(heap.count >> 20)};
    bindings[Slot::stack_kib] = {std::to_string((stack.count - stack.count / 8) >> 10)};
    bindings[Slot::tmp] = {box_->paths().temporary};
}

Command Worker::command(const Stage& stage, const CommandLine& line, std::span<const Template> arguments,
                        std::span<const Environment* const> environments, const Bindings& bindings,
                        std::span<const Placement> files) const {
    std::vector<std::string> words = fill_words(line.words, bindings);
    std::ranges::move(fill_words(arguments, bindings), std::back_inserter(words));
    std::vector<std::pair<std::string, std::string>> variables;
    const auto add = [&](const Environment* environment) {
        for (const auto& [name, value] : *environment) {
            variables.emplace_back(name, value.fill(bindings));
        }
    };
    std::ranges::for_each(environments, add);
    add(&line.environment);
    if (words.empty()) {
        words.emplace_back();
    }
    Command command = stage.command(std::move(words), variables, box_->paths().temporary, line.tools, files);
    if (may_start_warm_) {
        command.warm = python_start_of(command, files);
    }
    return command;
}

} // namespace usbox
