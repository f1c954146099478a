#include "harness/cli/commands.hpp"
#include "harness/cli/option_values.hpp"
#include "harness/text/diagnostics.hpp"
#include "harness/text/strings.hpp"
#include "harness/workflow/starter.hpp"

#include <CLI/CLI.hpp>
#include <fmt/format.h>
#include <fmt/ranges.h>

namespace usbox {
namespace {

constexpr unsigned max_workers = 256;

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
        modes.isolation.reset();
        if (ascii_lower(word) != "auto") {
            modes.isolation = parse_choice<Isolation>("--isolation", word);
        }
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

void add_suite_options(CLI::App& app, SuiteRequest& options) {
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
    app.add_flag_callback(
        "--cold", [&options] { options.modes.startup = Startup::cold; },
        "Start every interpreter and compiler afresh");
}

void add_selection(CLI::App& app, SuiteRequest& options) {
    const auto shard = [&options](const std::string& text) { options.shard = parse_shard(text); };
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
    const auto take = [name, &fraction](const std::string& text) { fraction = parse_percentage(name, text); };
    app.add_option_function<std::string>(name, take, help)->type_name("PERCENT")->needs("--baseline");
}

void add_run(CLI::App& run, Request& request) {
    auto& command = request.emplace<RunRequest>();
    run.add_option("SUITE", command.suites, "YAML files")->required()->type_name("");
    add_suite_options(run, command);
    run.add_option("--submission", command.submission, "Test these files in the reference's place")
        ->type_name("DIR");
    run.add_flag("--fail-fast", command.fail_fast, "Start no more tests after one fails");
    run.add_flag("--update-expected", command.update_expected,
                 "Write expected texts and files from the programs' output")
        ->excludes("--reuse", "--submission");
    add_selection(run, command);
    add_list(run, "--tag", "NAME", "Run only tests with this tag, and what they need", command.tags);
    add_list(run, "--exclude", "GLOB", "Leave these tests out", command.excluded);
    add_list(run, "--exclude-tag", "NAME", "Leave out tests with this tag", command.excluded_tags);
    run.get_option("--replay")->excludes("--tag", "--exclude", "--exclude-tag");
    run.add_option("--coverage", command.coverage, "Write coverage counts back to this build folder")
        ->type_name("DIR")
        ->excludes("--reuse");
    run.add_option("--repeat", command.repeat, "Run each test N times, and name the flaky ones")
        ->check(CLI::Range(1U, 1'000'000U).description(""))
        ->type_name("N")
        ->excludes("--reuse");
    run.add_option("--baseline", command.baseline, "Fail only on what is worse than in these results")
        ->type_name("JSON")
        ->excludes("--fail-fast");
    add_threshold(run, "--max-cpu-growth", "CPU time past this is worse too", command.cpu_growth);
    add_threshold(run, "--max-memory-growth", "Memory past this is worse too", command.memory_growth);
}

void add_grade(CLI::App& grade, Request& request) {
    auto& command = request.emplace<GradeRequest>();
    grade.add_option("SUITE", command.suite, "A YAML file, or a Kattis package")->required()->type_name("");
    grade.add_option("SUBMISSIONS", command.downloads, "An LMS download: a folder or an archive")
        ->required()
        ->type_name("");
    add_suite_options(grade, command);
    add_selection(grade, command);
    grade.add_option("--only", command.only, "Grade just this submission")
        ->type_name("ID")
        ->excludes("--shard");
    const auto release = [&command](const std::string& word) {
        command.release = parse_choice<Release>("--release", word);
        if (command.release == Release::never) {
            throw UsageError("--release takes now, after_due or after_published");
        }
    };
    grade
        .add_option_function<std::string>("--release", release,
                                          "Tests to put in feedback: now, after_due or after_published")
        ->type_name("STAGE");
    CLI::Option* single = grade.add_flag("--single", command.single, "Each path is one submission");
    const auto layout = [&command](const std::string& word) {
        command.layout = parse_choice<Layout>("--layout", word);
    };
    grade
        .add_option_function<std::string>("--layout", layout,
                                          "canvas, moodle, blackboard, brightspace, gradescope or plain")
        ->type_name("NAME")
        ->excludes(single);
    CLI::Option* gradebook =
        grade.add_option("--gradebook", command.gradebook, "The LMS's export, to fill in a copy of")
            ->type_name("CSV");
    gradebook->excludes("--filter");
    grade.add_option("--gradebook-column", command.gradebook_column, "The column to fill")
        ->type_name("NAME")
        ->needs(gradebook);
    grade.add_flag("--gradebook-scale", command.gradebook_scale, "Scale grades to its points possible")
        ->needs(gradebook);
    grade.add_option("--roster", command.roster, "Columns id, name, gradebook_id, group, late_days")
        ->type_name("CSV");
    grade
        .add_option("--overrides", command.overrides,
                    "Columns id, score, adjust, extension, submitted, files, note")
        ->type_name("CSV");
    grade.add_option("--marks", command.marks, "Columns id, and one for each manual entry; implies --reuse")
        ->type_name("CSV");
    const CLI::Option* afresh = grade.add_flag("--no-reuse")
                                    ->description("Run every test again, even with --marks")
                                    ->excludes("--reuse");
    grade.callback([&command, afresh] {
        if (command.marks && !command.replay && afresh->count() == 0) {
            command.reuse = true;
        }
    });
    grade.add_option("--gradescope", command.gradescope, "Write Gradescope's results.json here")
        ->type_name("FILE")
        ->needs(single);
    grade
        .add_option("--gradescope-metadata", command.gradescope_metadata,
                    "Take the time and any extension from this")
        ->type_name("JSON")
        ->needs("--gradescope");
    grade.add_flag("--all-on-time", command.all_on_time, "Nobody was late, whatever the download says")
        ->excludes("--gradescope");
    grade
        .add_option("--export", command.export_folder, "Copy the graded files here, for JPlag, Dolos or MOSS")
        ->type_name("DIR");
    grade.add_option("--starter", command.starter, "What students were given, which is nobody's copy")
        ->type_name("PATH");
    grade.add_flag("--trust-suite", command.trust_suite,
                   "Give grades even if the whole class fails a test alike");
}

void add_verify(CLI::App& verify, Request& request) {
    auto& command = request.emplace<VerifyRequest>();
    verify.add_option("PACKAGE", command.packages, "Folders with a problem.yaml")->required()->type_name("");
    add_suite_options(verify, command);
    verify.remove_option(verify.get_option("--set"));
    verify.get_option("--filter")
        ->description("Run only these submissions, and those that set the time limit");
}

void add_merge(CLI::App& merge, Request& request) {
    auto& command = request.emplace<MergeRequest>();
    merge.add_option("DIR", command.folders, "One for each shard")->required()->type_name("");
    merge.add_option("--out", command.out, "Folder for the reports")->required()->type_name("DIR");
    merge.add_option("--junit", command.junit, "Write the JUnit XML here too")->type_name("FILE");
    merge.add_option("--baseline", command.baseline, "Fail only on what is worse than in these results")
        ->type_name("JSON");
}

void add_pack(CLI::App& pack, Request& request) {
    auto& command = request.emplace<PackRequest>();
    pack.add_option("SUITE", command.suite, "A YAML file")->required()->type_name("");
    pack.add_option("--setup", command.setup, "A Bash script that installs what the suite needs")
        ->type_name("FILE");
    pack.add_option("--timeout", command.timeout, "The assignment's timeout on Gradescope (default: 10m)")
        ->type_name("TIME");
    pack.add_option("--out", command.out, "The zip to write (default: autograder.zip, or open-tests.zip)")
        ->type_name("FILE");
    CLI::Option* student =
        pack.add_flag("--student", command.for_students, "Pack only the open tests, for students");
    student->excludes("--setup", "--timeout");
    add_list(pack, "--share", "FILE", "Code of the suite's that students may read", command.shared);
    pack.get_option("--share")->needs(student);
}

void add_sandbox(CLI::App& sandbox, Request& request) {
    auto& command = request.emplace<SandboxRequest>();
    const auto owner = std::make_shared<SandboxWords>();
    SandboxWords& words = *owner;
    // Leaves PROGRAM and all after it as they were typed.
    sandbox.prefix_command();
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
    sandbox.callback([&sandbox, &command, owner] {
        command.words = sandbox.remaining();
        if (command.words.empty() || command.words.front().starts_with('-')) {
            throw UsageError(
                "expected [OPTIONS] WALL_S CPU_S MEM_MB PROGRAM [ARGS...]; see usbox-harness sandbox --help");
        }
        command.limits = read_limits(*owner);
    });
}

void add_doctor(CLI::App& doctor, Request& request) {
    doctor.add_flag("--json", request.emplace<DoctorRequest>().json, "Print JSON");
}

void add_init(CLI::App& init, Request& request) {
    auto& wanted = request.emplace<InitRequest>();
    init.add_option("DIR", wanted.folder, "Where to write it (default: here)")->type_name("");
    init.add_option("--language", wanted.language,
                    fmt::format("Of its solution (default: shell): {}", fmt::join(starter_languages(), " ")))
        ->type_name("NAME");
}

struct Verb {
    const char* name;
    const char* job;
    const char* examples;
    void (*declare)(CLI::App&, Request&);
};

constexpr std::array<Verb, 8> verbs{{
    {"init", "Write a starter suite that passes", "init hw1\ninit hw1 --language python", add_init},
    {"run", "Run suites; the word run may be left out",
     "hw1/suite.yaml\nsuite.yaml --filter 'data/*' --logs\nsuite.yaml --baseline main/results.json", add_run},
    {"grade", "Run a suite on each submission of a class",
     "grade hw.yaml submissions.zip --gradebook export.csv\ngrade hw.yaml submissions.zip --list\n"
     "grade hw.yaml submissions.zip --reuse --overrides appeals.csv",
     add_grade},
    {"verify", "Check that a Kattis package's submissions get their promised verdicts", "verify problems/*/",
     add_verify},
    {"merge", "Join the output folders of shards", "merge part1 part2 --out whole", add_merge},
    {"pack", "Make a Gradescope autograder from a suite, or a bundle of its open tests",
     "pack hw.yaml --out autograder.zip\npack hw.yaml --student", add_pack},
    {"sandbox", "Supervise the PROGRAM [ARGS...] that follow the numbers, with the event log on stderr",
     "sandbox 5 2 64 ./a.out < input.txt\nsandbox --file main.py 5 2 64 python3 main.py", add_sandbox},
    {"doctor", "Say what this host enforces, and how to get the rest", "doctor", add_doctor},
}};

void refuse_if_mistyped(const std::string& word) {
    if (std::error_code missing;
        word.find_first_of("-./") == std::string::npos && !std::filesystem::exists(word, missing)) {
        std::vector<std::string_view> known(verbs.size());
        std::ranges::transform(verbs, known.begin(), &Verb::name);
        throw UsageError(
            fmt::format("{} is neither a file nor a command{}", quote(word), advice(word, known)));
    }
}

} // namespace

Request parse_arguments(const std::string& program, std::vector<std::string> arguments) {
    if (arguments.empty()) {
        throw UsageError("name a suite to run, or a command; see usbox-harness --help");
    }
    const bool is_about_all =
        std::ranges::count(name_list("-h", "--help", "--version"), arguments.front()) > 0;
    if (!is_about_all && std::ranges::count(verbs, arguments.front(), &Verb::name) == 0) {
        refuse_if_mistyped(arguments.front());
        arguments.insert(arguments.begin(), "run");
    }
    CLI::App app("Runs programs under limits in a sandbox, and judges what they do.", "usbox-harness");
    app.set_version_flag("--version", "usbox-harness " USBOX_VERSION);
    app.require_subcommand(1);
    app.option_defaults()->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);
    // Declaring every command's options would add a tenth to a small run.
    Request request;
    const std::string chosen = arguments.front();
    std::string examples;
    for (const Verb& verb : verbs) {
        const std::string own = indented(verb.examples, "  usbox-harness ");
        examples += own.substr(0, own.find('\n') + 1);
        if (is_about_all || verb.name == chosen) {
            CLI::App& command = *app.add_subcommand(verb.name, verb.job)->footer("Examples:\n" + own);
            if (!is_about_all) {
                verb.declare(command, request);
            }
        }
    }
    app.footer("Examples:\n" + examples + "  usbox-harness COMMAND --help");
    try {
        std::ranges::reverse(arguments);
        app.parse(std::move(arguments));
    } catch (const CLI::Success& answered) {
        app.exit(answered);
        return ExitCode::success;
    } catch (const CLI::ParseError& error) {
        throw UsageError(
            fmt::format("{}; see usbox-harness {}--help", error.what(), is_about_all ? "" : chosen + " "));
    }
    std::visit(
        [&](auto& command) {
            if constexpr (requires { command.program; }) {
                command.program = program;
            }
        },
        request);
    return request;
}

} // namespace usbox
