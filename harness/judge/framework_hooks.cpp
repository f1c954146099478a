#include "harness/judge/framework_hooks.hpp"

#include "harness/judge/hook_sources.hpp"
#include "harness/judge/step_invocation.hpp"
#include "harness/os/directory.hpp"
#include "harness/text/strings.hpp"

#include <algorithm>
#include <mutex>

#include <fmt/core.h>

namespace usbox {

namespace {

namespace fs = std::filesystem;

// Of Python 3, each of which has a user's folder of its own.
constexpr int oldest_python = 7;
constexpr int newest_python = 19;

template <typename Names>
std::string nul_ended(const Names& names) {
    std::string text;
    for (const std::string& name : names) {
        text += name + '\0';
    }
    return text;
}

// A name may or may not have its suite's before it. The filter that is left for no cases matches nothing.
std::string googletest_filter(std::span<const std::string> cases) {
    std::string filter = ".";
    for (std::string name : cases) {
        std::ranges::replace_if(name, [](char letter) { return letter == '-' || letter == ':'; }, '?');
        filter += fmt::format(":{0}:*.{0}", name);
    }
    return filter;
}

// GoogleTest prefers its flag to its variable, so the flag becomes one that it passes over.
void disarm_googletest_flag(std::vector<Template>& words) {
    constexpr std::string_view flag = "--gtest_filter=";
    for (Template& word : words) {
        Template disarmed;
        for (Template::Piece piece : word.pieces()) {
            auto* text = std::get_if<std::string>(&piece);
            while (text != nullptr && text->find(flag) != std::string::npos) {
                text->replace(text->find(flag), flag.size(), "--first_filter=");
            }
            std::visit([&](const auto& part) { disarmed.append(part); }, piece);
        }
        word = std::move(disarmed);
    }
}

bool has_words_that_hide(std::string_view text) {
    const auto has = [&](std::string_view word) { return text.find(word) != std::string_view::npos; };
    return has("hide_errors") ||
           (has("visibility") && (has("hidden") || has("after_due_date") || has("after_published")));
}

} // namespace

void select_googletest_cases(Step& step, std::span<const std::string> cases) {
    step.environment.emplace_back("GTEST_FILTER", Template(googletest_filter(cases)));
    disarm_googletest_flag(step.arguments);
    if (auto* command = std::get_if<CommandLine>(&step.launch)) {
        disarm_googletest_flag(command->words);
    }
}

FrameworkHooks::FrameworkHooks(const Plan& plan, Executor& executor, EventLog& log)
    : plan_(plan), executor_(executor), log_(log) {
    for (const Placement& file : plan.files) {
        const fs::path extension = file.name.extension();
        has_java_ = has_java_ || extension == ".java" || extension == ".class";
        if (extension == ".py" && file.kind != Placement::Kind::folder) {
            has_python_ = true;
            reads_marks_ = reads_marks_ || os::Contents::of(file.source).bytes().find("gradescope_utils") !=
                                               std::string_view::npos;
        }
    }
}

bool FrameworkHooks::may_hide_cases() const {
    return reads_marks_ || std::ranges::any_of(plan_.files, [](const Placement& file) {
               return file.kind != Placement::Kind::folder && fs::is_regular_file(file.source) &&
                      has_words_that_hide(os::Contents::of(file.source).bytes());
           });
}

fs::path FrameworkHooks::write(const std::string& name, std::string_view bytes) {
    if (!folder_) {
        folder_.emplace(executor_.spool_folder(), [](const os::Fd& folder) { os::empty_directory(folder); });
    }
    fs::path path = folder_->path() / name;
    fs::remove(path);
    os::copy_file(os::sealed_copy(bytes), folder_->fd().get(), name);
    return path;
}

// The sandbox's own JDK builds it, once, in a folder that holds nothing of a submission's.
std::string FrameworkHooks::java_agent() {
    static std::mutex mutex;
    static std::map<std::string, std::string> jars; // By the identity of a stage.
    const std::scoped_lock lock(mutex);
    std::string& jar = jars[plan_.stage->identity()];
    if (!jar.empty()) {
        return jar;
    }
    const std::vector<Placement> files{
        {"Agent.java", write("Agent.java", junit_agent_source)},
        {"BuildAgent.java", write("BuildAgent.java", junit_agent_builder_source)}};
    CommandLine line;
    for (const char* word : {"java", "-Xmx192m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1",
                             "-XX:ActiveProcessorCount=1", "-XX:-UsePerfData", "BuildAgent.java"}) {
        line.words.emplace_back(word);
    }
    const Bindings none;
    const Invocation build{.stage = *plan_.stage,
                           .line = line,
                           .bindings = none,
                           .files = files,
                           .limits = {.wall = std::chrono::minutes(1), .memory = mebibytes(512)}};
    executor_.in_fresh_folder(build.stage, files, build.limits, [&] {
        Execution execution(executor_.spool_folder());
        executor_.run(Side::program, {build, execution, log_}, {});
        if (execution.outcome.cause || execution.outcome.exit != Exit(Exited{0})) {
            throw std::runtime_error("cannot build the agent that runs JUnit's cases apart, which needs a "
                                     "JDK of version 11 or later: " +
                                     headline(execution.errors.excerpt(question_size)));
        }
        jar = executor_.read_file(Side::program, "agent.jar").contents.bytes();
    });
    return jar;
}

std::vector<Placement> FrameworkHooks::files_for(const CaseSelection* selection) {
    std::vector<Placement> files;
    if (has_python_) {
        const fs::path hooks = write("hooks.py", python_hooks_source);
        files.push_back({".usbox/sitecustomize.py", hooks});
        // A command that sets its own PYTHONPATH still looks here.
        for (int minor = oldest_python; minor <= newest_python; ++minor) {
            files.push_back(
                {fmt::format(".usbox/lib/python3.{}/site-packages/usercustomize.py", minor), hooks});
        }
    }
    if (selection != nullptr && (has_python_ || has_java_)) {
        files.push_back({".usbox/cases", write("cases", nul_ended(selection->cases))});
        files.push_back({".usbox/groups", write("groups", nul_ended(selection->groups))});
    }
    if (selection != nullptr && has_java_) {
        files.push_back({".usbox/agent.jar", write("agent.jar", java_agent())});
    }
    files = overlay(plan_.files, files);
    std::erase_if(files, [](const Placement& file) { return file.name == marks_file; });
    return files;
}

// What the suite sets a variable to for the framework's step.
std::optional<Template> FrameworkHooks::value_of(std::string_view variable) const {
    const Step& step = plan_.entry.steps.back();
    std::optional<Template> found;
    const auto search = [&](const Environment& environment) {
        for (const auto& [name, value] : environment) {
            if (name == variable) {
                found = value;
            }
        }
    };
    for (const Build* build : builds_of(plan_, step)) {
        search(build->recipe.environment);
    }
    search(step.environment);
    return found;
}

void FrameworkHooks::extend(Step& step, const std::string& variable, const std::string& value,
                            char separator) const {
    Template whole = value_of(variable).value_or(Template());
    whole.append(whole.pieces().empty() ? value : separator + value);
    step.environment.emplace_back(variable, std::move(whole));
}

void FrameworkHooks::hook_python(Step& step, const CaseSelection* selection) const {
    const std::string work = executor_.working_path();
    const auto set = [&](const char* name, const std::string& value) {
        step.environment.emplace_back(name, Template(value));
    };
    extend(step, "PYTHONPATH", work + "/.usbox", ':');
    if (!value_of("PYTHONUSERBASE")) {
        set("PYTHONUSERBASE", work + "/.usbox");
    }
    if (reads_marks_) {
        set("USBOX_MARKS", work + "/" + marks_file);
    }
    if (selection == nullptr) {
        return;
    }
    set("USBOX_CASES", work + "/.usbox/cases");
    set("USBOX_STEERED", work + "/" + steered_file);
    set("USBOX_GROUPS", work + "/.usbox/groups");
    // What a case prints must not die with it, in a buffer.
    if (selection->cases.size() <= 1) {
        set("PYTHONUNBUFFERED", "1");
        extend(step, "PYTEST_ADDOPTS", "--capture=tee-sys", ' ');
    }
}

Step FrameworkHooks::step_for(const CaseSelection* selection) const {
    Step step = plan_.entry.steps.back();
    if (has_python_) {
        hook_python(step, selection);
    }
    if (selection == nullptr) {
        return step;
    }
    if (has_java_) {
        extend(step, "JAVA_TOOL_OPTIONS",
               fmt::format(R"("-javaagent:{0}/.usbox/agent.jar={0}/.usbox/cases")", executor_.working_path()),
               ' ');
    }
    select_googletest_cases(step, selection->cases);
    return step;
}

} // namespace usbox
