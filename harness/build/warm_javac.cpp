#include "harness/build/warm_javac.hpp"

#include "harness/build/javac_command.hpp"
#include "harness/launch/tree_copy.hpp"
#include "harness/os/directory.hpp"

#include <algorithm>
#include <stdexcept>

#include <fmt/core.h>

namespace usbox {
namespace {

namespace fs = std::filesystem;

// A build that a warm javac may take.
struct Compilation {
    std::string java;
    std::string request;
    Duration patience{};
};

std::vector<std::string> words_of(const Recipe& recipe, const Command& command) {
    const Template& script = recipe.build->script;
    if (script.pieces().empty()) {
        return command.arguments;
    }
    if (!script.is_fixed() || !recipe.build_arguments.empty()) {
        return {};
    }
    return words_of_javac_script(script.fill(), recipe.files);
}

// Nothing unless `javac` is a JDK's own launcher. A script of that name might do anything.
std::optional<std::string> java_beside(const fs::path& javac) {
    std::error_code missing;
    const fs::path launcher = fs::canonical(javac, missing);
    const fs::path home = launcher.parent_path().parent_path();
    if (javac.is_relative() || launcher != home / "bin/javac" || !fs::exists(home / "lib/modules", missing)) {
        return std::nullopt;
    }
    return home / "bin/java";
}

std::optional<Compilation> plan_compilation(const Recipe& recipe, const Stage& stage,
                                            const Command& command) {
    const std::vector<std::string> words = words_of(recipe, command);
    const std::optional<JavacCommand> javac = read_javac_command(words);
    // Javac and its JVM take a class path, options and an encoding from the environment.
    if (!javac || !recipe.environment.empty() || !recipe.build->environment.empty()) {
        return std::nullopt;
    }
    const std::optional<Duration> patience = time_for_warm_javac(recipe.program->limits);
    std::optional<std::string> java = java_beside(stage.locate(words.front(), command));
    if (!patience || !java) {
        return std::nullopt;
    }
    std::optional<std::string> request = javac_request(*javac, recipe.files);
    if (!request) {
        return std::nullopt;
    }
    return Compilation{.java = std::move(*java), .request = std::move(*request), .patience = *patience};
}

// As WarmJavac::compile, but it throws if the server has misbehaved.
std::optional<std::vector<Placement>> compile_on(JavacServer& server, const Compilation& compilation,
                                                 const fs::path& to, Execution& execution) {
    const Clock::time_point start = Clock::now();
    const JavacReply reply = server.ask(compilation.request, compilation.patience);
    if (reply.status == JavacReply::Status::declined) {
        return std::nullopt;
    }
    const bool has_compiled = reply.status == JavacReply::Status::compiled;
    std::optional<std::vector<Placement>> files = std::vector<Placement>();
    if (has_compiled) {
        files = copy_tree(server.working_folder(), to, warm_javac_limits.disk);
    }
    if (!files) {
        throw std::runtime_error("it left too much");
    }
    execution.outcome = {.exit = Exited{has_compiled ? 0 : 1}, .usage = {.wall = Clock::now() - start}};
    execution.output.write(reply.output);
    execution.errors.write(reply.errors);
    return files;
}

bool is_java_source(const Placement& file) {
    return file.name.extension() == ".java";
}

} // namespace

void WarmJavac::expect(std::span<const Recipe> recipes) {
    constexpr int least_class = 4;
    const auto builds = std::ranges::count_if(
        recipes, [](const Recipe& recipe) { return std::ranges::any_of(recipe.files, is_java_source); });
    const std::scoped_lock lock(mutex_);
    expects_a_class_ = builds >= least_class;
}

void WarmJavac::allow(Bytes memory) {
    const std::scoped_lock lock(mutex_);
    most_servers_ = memory.count / warm_javac_limits.memory.value().count;
}

std::optional<std::vector<Placement>> WarmJavac::compile(const Recipe& recipe, const Stage& stage,
                                                         const Command& command,
                                                         const os::LeasedDirectory& to, Execution& execution,
                                                         EventLog& log) {
    if (host_.modes().startup == Startup::cold) {
        return std::nullopt;
    }
    const std::optional<Compilation> compilation = plan_compilation(recipe, stage, command);
    if (!compilation) {
        return std::nullopt;
    }
    std::unique_ptr<JavacServer> server;
    try {
        server = borrow(recipe, stage, compilation->java);
        if (!server) {
            return std::nullopt;
        }
        auto files = compile_on(*server, *compilation, to.path(), execution);
        give_back(recipe, compilation->java, std::move(server), files.has_value());
        log.write(Component::sandbox, [&] {
            return files ? "compiled by a warm javac" : "the warm javac declined; compiling cold";
        });
        return files;
    } catch (const std::runtime_error& error) {
        log.write(Component::sandbox, [&] {
            return fmt::format("the warm javac is thrown away: {}; compiling cold", error.what());
        });
    }
    os::empty_directory(to.fd());
    if (server) {
        const std::scoped_lock lock(mutex_);
        --servers_;
        ++pools_.at({compilation->java, recipe.mounts}).thrown_away;
    }
    return std::nullopt;
}

// Even in a class, a regrade may have only one build that is not cached.
bool WarmJavac::is_worth_starting(const Recipe& recipe, const Pool& pool) const {
    constexpr std::size_t most_thrown_away = 3;
    if (pool.cannot_start || pool.thrown_away >= most_thrown_away || servers_ >= most_servers_) {
        return false;
    }
    const bool is_followed_by_driver = recipe.program->call_language && recipe.build_arguments.empty();
    const std::size_t cold_builds = expects_a_class_ ? 1 : 2;
    return is_followed_by_driver || pool.builds > cold_builds;
}

std::unique_ptr<JavacServer> WarmJavac::borrow(const Recipe& recipe, const Stage& stage,
                                               const std::string& java) {
    std::unique_lock lock(mutex_);
    Pool& pool = pools_[{java, recipe.mounts}];
    ++pool.builds;
    if (!pool.idle.empty()) {
        std::unique_ptr<JavacServer> server = std::move(pool.idle.back());
        pool.idle.pop_back();
        return server;
    }
    if (!is_worth_starting(recipe, pool)) {
        return nullptr;
    }
    ++servers_;
    lock.unlock();
    try {
        return std::make_unique<JavacServer>(host_, stage, java, interrupt_);
    } catch (const std::runtime_error&) {
        lock.lock();
        --servers_;
        pool.cannot_start = true;
        throw;
    }
}

void WarmJavac::give_back(const Recipe& recipe, const std::string& java, std::unique_ptr<JavacServer> server,
                          bool has_decided) {
    const std::scoped_lock lock(mutex_);
    Pool& pool = pools_.at({java, recipe.mounts});
    pool.idle.push_back(std::move(server));
    if (has_decided) {
        pool.thrown_away = 0;
    }
}

} // namespace usbox
