#include "tests/unit/fake_executor.hpp"

#include <utility>

namespace usbox::testing {

void FakeExecutor::fill(Side side, std::span<const Placement> files) {
    folders[side].clear();
    for (const Placement& file : files) {
        if (file.kind != Placement::Kind::folder) {
            folders[side][file.name] = os::Contents::of(file.source).bytes();
        }
    }
}

void FakeExecutor::in_fresh_folder(const Stage& /*stage*/, std::span<const Placement> files,
                                   const Limits& /*limits*/, const std::function<void()>& work) {
    fill(Side::program, files);
    work();
}

void FakeExecutor::prepare_judge(const Stage& /*stage*/, std::span<const Placement> files,
                                 const Limits& /*limits*/) {
    fill(Side::judge, files);
}

void FakeExecutor::bind(Side /*side*/, Bindings& bindings, const Limits& /*limits*/) const {
    bindings[Slot::tmp] = {"/tmp"};
}

void FakeExecutor::run(Side side, const Participant& participant, std::string_view input) {
    const Invocation& invocation = participant.invocation;
    Call call{.side = side,
              .words = fill_words(invocation.line.words, invocation.bindings),
              .input = std::string(input),
              .limits = invocation.limits};
    for (const std::string& argument : fill_words(invocation.arguments, invocation.bindings)) {
        call.words.push_back(argument);
    }
    calls.push_back(std::move(call));

    const Act act = acts.at(0);
    acts.pop_front();
    if (act.fail) {
        act.fail();
    }
    participant.execution.outcome = act.outcome;
    participant.execution.output.write(act.output);
    participant.execution.errors.write(act.errors);
    for (const auto& [name, text] : act.files) {
        folders[side][name] = text;
    }
}

void FakeExecutor::run_on_terminal(const Participant& program, const TerminalUse& use) {
    run(Side::program, program, "");
    use.typist.see(program.execution.output.bytes());
}

bool FakeExecutor::converse(const Participant& program, const Participant& interactor,
                            const std::function<bool(const Exit&)>& /*goes_on*/) {
    run(Side::program, program, {});
    run(Side::judge, interactor, {});
    return interactor_is_first;
}

WrittenFile FakeExecutor::read_file(Side side, const std::string& name) const {
    const auto& files = folders.at(side);
    if (!files.contains(name)) {
        return {};
    }
    return {.state = WrittenFile::State::regular, .contents = os::Contents(files.at(name))};
}

std::vector<std::string> FakeExecutor::list_folder(Side side, const std::string& name) const {
    std::vector<std::string> names;
    for (const auto& [path, text] : folders.at(side)) {
        if (path.starts_with(name + "/")) {
            names.push_back(path.substr(name.size() + 1));
        }
    }
    return names;
}

std::optional<std::string> FakeExecutor::take_sanitizer_report() {
    return std::exchange(sanitizer_report, std::nullopt);
}

} // namespace usbox::testing
