#include "harness/cli/commands.hpp"
#include "harness/compare/compare.hpp"
#include "harness/model/text.hpp"
#include "harness/suite/diagnostics.hpp"
#include "harness/suite/limit_text.hpp"

#include <CLI/CLI.hpp>
#include <fmt/core.h>

namespace usbox {
namespace {

constexpr unsigned max_workers = 256;

template <Named Enum>
Enum parse_choice(const std::string& option, const std::string& word) {
    const auto value = from_name<Enum>(ascii_lower(word));
    if (!value) {
        throw UsageError(fmt::format("{} cannot be {}{}", option, quote(word), advice(word, names<Enum>)));
    }
    return *value;
}

// An option that may be repeated, with one value each time.
template <typename Take>
void add_repeated(CLI::App& app, const std::string& name, const std::string& value, const std::string& help,
                  const Take& take) {
    const auto take_all = [take](const std::vector<std::string>& values) {
        std::ranges::for_each(values, take);
    };
    app.add_option_function<std::vector<std::string>>(name, take_all, help)
        ->allow_extra_args(false)
        ->type_name(value);
}

void add_list(CLI::App& app, const std::string& name, const std::string& value, const std::string& help,
              std::vector<std::string>& list) {
    add_repeated(app, name, value, help, [&list](const std::string& item) { list.push_back(item); });
}

void add_assignments(CLI::App& app, const std::string& name, const std::string& help,
                     std::map<std::string, std::string>& values) {
    add_repeated(app, name, "NAME=VALUE", help, [name, &values](const std::string& assignment) {
        const auto sign = assignment.find('=');
        if (sign == 0 || sign == std::string::npos) {
            throw UsageError(fmt::format("{} takes NAME=VALUE, not {}", name, quote(assignment)));
        }
        values[assignment.substr(0, sign)] = assignment.substr(sign + 1);
    });
}

void add_modes(CLI::App& app, ModeChoice& modes) {
    const auto isolation = [&modes](const std::string& word) {
        modes.isolation = ascii_lower(word) == "auto"
                              ? std::nullopt
                              : std::optional(parse_choice<Isolation>("--isolation", word));
    };
    const auto accounting = [&modes](const std::string& word) {
        modes.accounting = parse_choice<AccountingChoice>("--accounting", word);
    };
    app.add_option_function<std::string>("--isolation", isolation,
                                         "auto (default), namespaces, landlock or basic")
        ->type_name("MODE");
    app.add_option_function<std::string>("--accounting", accounting, "auto (default), cgroup or proc")
        ->type_name("MODE");
}

void add_suite_options(CLI::App& app, SuiteOptions& options) {
    app.add_option("-j,--jobs", options.workers, "Workers (default: the CPUs that fit in memory)")
        ->check(CLI::Range(1U, max_workers).description(""))
        ->type_name("N");
    app.add_option("--out", options.out, "Folder for reports (default: usbox-out/<suite name>)")
        ->type_name("DIR");
    app.add_option("--junit", options.junit, "Write the JUnit XML here too")->type_name("FILE");
    add_list(app, "--filter", "GLOB", "Run only these tests, and what they need", options.filters);
    add_assignments(app, "--set", "Override a variable", options.variables);
    app.add_flag("--list", options.list, "Print what would be run, and run nothing");
    app.add_flag("--logs", options.logs, "Write each test's event log under logs/");
    app.add_flag("--reuse", options.reuse, "Keep the stored results of tests that have not changed");
    add_modes(app, options.modes);
}

void add_selection(CLI::App& app, SuiteOptions& options) {
    const auto shard = [&options](const std::string& text) {
        static const BytePattern fraction(R"((?P<index>[1-9]\d{0,3})/(?P<count>[1-9]\d{0,3}))");
        auto groups = fraction.match(text);
        const auto number = [&](const char* name) {
            return static_cast<unsigned>(std::stoul((*groups)[name]));
        };
        if (!groups || number("index") > number("count")) {
            throw UsageError(fmt::format("--shard takes K/N, with K from 1 to N, not {}", quote(text)));
        }
        options.shard = {.index = number("index"), .count = number("count")};
    };
    app.add_option_function<std::string>("--shard", shard, "Run one of N parts, for merge to join")
        ->type_name("K/N");
    CLI::Option* replay =
        app.add_option("--replay", options.replay, "Run one test with its log, leaving the results alone")
            ->type_name("TEST");
    replay->excludes("--filter", "--shard", "--reuse");
    app.add_flag("--keep", options.keep, "Keep that test's working folder")->needs(replay);
}

void add_threshold(CLI::App& app, const std::string& name, const std::string& help,
                   std::optional<double>& fraction) {
    const auto take = [name, &fraction](const std::string& text) {
        const auto percent = parse_decimal(text.substr(0, text.size() - (text.ends_with('%') ? 1 : 0)));
        if (!percent || *percent < 0) {
            throw UsageError(fmt::format("{} takes a percentage, not {}", name, quote(text)));
        }
        fraction = *percent / 100;
    };
    app.add_option_function<std::string>(name, take, help)->type_name("PERCENT")->needs("--baseline");
}

CLI::App* add_run(CLI::App& app, RunCommand& command) {
    CLI::App& run = *app.add_subcommand("run", "Run suites; the word run may be left out");
    run.add_option("SUITE", command.suites, "YAML files")->required()->type_name("");
    add_suite_options(run, command);
    run.add_flag("--fail-fast", command.fail_fast, "Start no more tests after one fails");
    run.add_flag("--update-expected", command.update_expected,
                 "Write expected files from the programs' output")
        ->excludes("--reuse");
    add_selection(run, command);
    run.add_option("--repeat", command.repeat, "Run each test N times, and name the flaky ones")
        ->check(CLI::Range(1U, 1'000'000U).description(""))
        ->type_name("N")
        ->excludes("--reuse");
    run.add_option("--baseline", command.baseline, "Fail only on what is worse than in these results")
        ->type_name("JSON")
        ->excludes("--fail-fast");
    add_threshold(run, "--max-cpu-growth", "CPU time past this is worse too", command.cpu_growth);
    add_threshold(run, "--max-memory-growth", "Memory past this is worse too", command.memory_growth);
    return &run;
}

CLI::App* add_grade(CLI::App& app, GradeCommand& command) {
    CLI::App& grade = *app.add_subcommand("grade", "Run a suite on each submission of a class");
    grade.add_option("SUITE", command.suite, "A YAML file, or a Kattis package")->required()->type_name("");
    grade.add_option("SUBMISSIONS", command.downloads, "An LMS download: a folder or an archive")
        ->required()
        ->type_name("");
    add_suite_options(grade, command);
    add_selection(grade, command);
    grade.add_option("--only", command.only, "Grade just this submission")
        ->type_name("ID")
        ->excludes("--shard");
    CLI::Option* single = grade.add_flag("--single", command.single, "Each path is one submission");
    CLI::Option* gradebook =
        grade.add_option("--gradebook", command.gradebook, "The LMS's export, to fill in a copy of")
            ->type_name("CSV");
    gradebook->excludes("--filter", "--only", "--replay");
    grade.add_option("--gradebook-column", command.gradebook_column, "The column to fill")
        ->type_name("NAME")
        ->needs(gradebook);
    grade.add_flag("--gradebook-scale", command.gradebook_scale, "Scale grades to its points possible")
        ->needs(gradebook);
    grade.add_option("--roster", command.roster, "Columns id, name, gradebook_id, group")
        ->type_name("CSV")
        ->excludes("--only");
    grade.add_option("--overrides", command.overrides, "Columns id, score, extension, note")
        ->type_name("CSV")
        ->excludes("--only");
    grade.add_option("--gradescope", command.gradescope, "Write Gradescope's results.json here")
        ->type_name("FILE")
        ->needs(single);
    grade.add_flag("--trust-suite", command.trust_suite,
                   "Give grades even if the whole class fails a test alike");
    return &grade;
}

CLI::App* add_verify(CLI::App& app, VerifyCommand& command) {
    CLI::App& verify = *app.add_subcommand(
        "verify", "Check that a Kattis package's submissions get their promised verdicts");
    verify.add_option("PACKAGE", command.packages, "Folders with a problem.yaml")->required()->type_name("");
    add_suite_options(verify, command);
    verify.remove_option(verify.get_option("--set"));
    verify.get_option("--filter")
        ->description("Run only these submissions, and those that set the time limit");
    return &verify;
}

CLI::App* add_merge(CLI::App& app, MergeCommand& command) {
    CLI::App& merge = *app.add_subcommand("merge", "Join the output folders of shards");
    merge.add_option("DIR", command.folders, "One for each shard")->required()->type_name("");
    merge.add_option("--out", command.out, "Folder for the reports")->required()->type_name("DIR");
    merge.add_option("--junit", command.junit, "Write the JUnit XML here too")->type_name("FILE");
    return &merge;
}

CLI::App* add_pack(CLI::App& app, PackCommand& command) {
    CLI::App& pack = *app.add_subcommand("pack", "Make a Gradescope autograder from a suite");
    pack.add_option("SUITE", command.suite, "A YAML file")->required()->type_name("");
    pack.add_option("--setup", command.setup, "A Bash script that installs what the suite needs")
        ->type_name("FILE");
    pack.add_option("--out", command.out, "The zip to write (default: autograder.zip)")->type_name("FILE");
    return &pack;
}

struct SandboxWords {
    std::array<std::string, 3> numbers;
    std::map<std::string, std::string> limits;
};

CLI::App* add_sandbox(CLI::App& app, SandboxCommand& command, SandboxWords& words) {
    CLI::App& sandbox = *app.add_subcommand("sandbox", "Supervise one program, with the event log on stderr");
    // Leaves PROGRAM and all after it as they were typed.
    sandbox.prefix_command();
    sandbox.footer("PROGRAM [ARGS...] follow the three numbers.");
    sandbox.add_option("WALL_S", words.numbers[0], "Seconds on the clock, or 0 for no limit")
        ->required()
        ->type_name("");
    sandbox.add_option("CPU_S", words.numbers[1], "Seconds of CPU time, or 0")->required()->type_name("");
    sandbox.add_option("MEM_MB", words.numbers[2], "MiB of memory, or 0")->required()->type_name("");
    add_assignments(sandbox, "--limit", "Another limit, as in a suite: processes=16", words.limits);
    add_assignments(sandbox, "--env", "Set an environment variable", command.environment);
    add_list(sandbox, "--mount", "DIR", "Show a host folder, read-only", command.mounts);
    add_list(sandbox, "--file", "FILE", "Copy a file into the working folder", command.files);
    const auto network = [&command](const std::string& word) {
        command.network = parse_choice<Network>("--network", word);
    };
    sandbox.add_option_function<std::string>("--network", network, "none (default) or loopback")
        ->type_name("MODE");
    add_modes(sandbox, command.modes);
    return &sandbox;
}

Limits read_limits(SandboxWords words) {
    for (std::size_t index = 0; index < words.numbers.size(); ++index) {
        const std::string& number = words.numbers[index];
        words.limits.emplace(limit_names[index], parse_decimal(number) == 0.0 ? "none" : number);
    }
    Limits limits;
    for (const auto& [name, text] : words.limits) {
        try {
            set_limit(limits, name, text);
        } catch (const std::invalid_argument& reason) {
            throw UsageError(fmt::format("{}: {}", name, reason.what()));
        }
    }
    return limits;
}

} // namespace

Request parse_arguments(const std::string& program, std::vector<std::string> arguments) {
    CLI::App app("Runs programs under limits in a sandbox, and judges what they do.", "usbox-harness");
    app.set_version_flag("--version", "usbox-harness " USBOX_VERSION);
    app.require_subcommand(1);
    app.option_defaults()->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);
    app.footer("Examples:\n"
               "  usbox-harness suites/coursework.yaml -j 4 --logs\n"
               "  usbox-harness grade hw.yaml submissions.zip --gradebook export.csv\n"
               "  usbox-harness sandbox 5 2 64 ./a.out < input.txt\n"
               "  usbox-harness run --help");
    RunCommand run;
    GradeCommand grade;
    VerifyCommand verify;
    MergeCommand merge;
    run.program = grade.program = program;
    PackCommand pack;
    SandboxCommand sandbox;
    SandboxWords sandbox_words;
    DoctorCommand doctor;
    const CLI::App* run_app = add_run(app, run);
    const CLI::App* grade_app = add_grade(app, grade);
    const CLI::App* verify_app = add_verify(app, verify);
    const CLI::App* merge_app = add_merge(app, merge);
    const CLI::App* pack_app = add_pack(app, pack);
    const CLI::App* sandbox_app = add_sandbox(app, sandbox, sandbox_words);
    app.add_subcommand("doctor", "Say what this host enforces, and how to get the rest")
        ->add_flag("--json", doctor.json, "Print JSON");

    const auto is_first = [&](const CLI::App* command) { return command->get_name() == arguments.front(); };
    if (arguments.empty()) {
        throw UsageError("name a suite to run, or a command; see usbox-harness --help");
    }
    if (app.get_subcommands(is_first).empty() &&
        std::ranges::count(name_list("-h", "--help", "--version"), arguments.front()) == 0) {
        arguments.insert(arguments.begin(), "run");
    }
    try {
        std::ranges::reverse(arguments);
        app.parse(std::move(arguments));
    } catch (const CLI::Success& answered) {
        app.exit(answered);
        return ExitCode::success;
    } catch (const CLI::ParseError& error) {
        throw UsageError(
            fmt::format("{}; see usbox-harness {} --help", error.what(),
                        app.get_subcommands().empty() ? "run" : app.get_subcommands().front()->get_name()));
    }
    if (run_app->parsed()) {
        return run;
    }
    if (grade_app->parsed()) {
        return grade;
    }
    if (verify_app->parsed()) {
        return verify;
    }
    if (merge_app->parsed()) {
        return merge;
    }
    if (pack_app->parsed()) {
        return pack;
    }
    if (sandbox_app->parsed()) {
        sandbox.words = sandbox_app->remaining();
        if (sandbox.words.empty() || sandbox.words.front().starts_with('-')) {
            throw UsageError(
                "expected [OPTIONS] WALL_S CPU_S MEM_MB PROGRAM [ARGS...]; see usbox-harness sandbox --help");
        }
        sandbox.limits = read_limits(sandbox_words);
        return sandbox;
    }
    return doctor;
}

} // namespace usbox
