#include "tests/bench/course.hpp"

#include "harness/os/file.hpp"

#include <set>

#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

namespace usbox::bench {
namespace {

constexpr int rounds = 3;

// The loop must start the programs that the sandbox does, and not a version manager's wrappers.
Words with_system_path(Words command) {
    command.insert(command.begin(), {"env", "PATH=/usr/local/bin:/usr/bin:/bin"});
    return command;
}

bool is_careless(int student) {
    return student % 10 == 1;
}

bool passes(int student, int number) {
    return !is_careless(student) || number % 2 == 0;
}

std::string replaced(std::string text, std::string_view word, const std::string& with) {
    for (auto at = text.find(word); at != std::string::npos; at = text.find(word, at + with.size())) {
        text.replace(at, word.size(), with);
    }
    return text;
}

int last_number_in(const std::string& name) {
    constexpr const char* digits = "0123456789";
    return std::stoi(name.substr(name.find_last_not_of(digits, name.find_last_of(digits)) + 1));
}

void write_loop(const fs::path& folder, const Course& course) {
    std::vector<int> numbers;
    numbers.reserve(static_cast<std::size_t>(course.cases));
    for (int number = 0; number < course.cases; ++number) {
        numbers.push_back(number);
    }
    write(folder / "one.sh",
          fmt::format("top=$PWD cases='{}'\ncd \"copy/$1\" || exit\nexec >passed 2>/dev/null\n{}\nexit 0\n",
                      fmt::join(numbers, " "), course.script));
}

// What the loop leaves in the students' folders must reach neither the harness nor the next round.
void start_afresh(const fs::path& folder) {
    fs::remove_all(folder / "out");
    fs::remove_all(folder / "copy");
    fs::copy(folder / "class", folder / "copy", fs::copy_options::recursive);
}

void run_loop(const fs::path& folder) {
    const std::string loop = fmt::format("cd \"$0\" && ls copy | xargs -P {} -n 1 sh one.sh", workers);
    run(with_system_path({"sh", "-c", loop, folder}));
}

void check_loop(const fs::path& folder, const Course& course, int students) {
    for (int student = 0; student < students; ++student) {
        std::string expected;
        for (int number = 0; number < course.cases; ++number) {
            if (passes(student, number)) {
                expected += fmt::format("{}\n", number);
            }
        }
        if (os::try_read(folder / fmt::format("copy/{}/passed", student)) != expected) {
            throw std::runtime_error(fmt::format("the shell loop graded student {} wrongly", student));
        }
    }
}

std::string_view right_verdict(int student, int number, int students) {
    if (student >= students) {
        return "wall_limit";
    }
    return passes(student, number) ? "ok" : "wrong_answer";
}

} // namespace

bool lacks_tools(const Course& course) {
    try {
        run(with_system_path(course.needs));
        return false;
    } catch (const std::runtime_error&) {
        fmt::print("{}: skipped, since `{}` fails on this host\n", course.title,
                   fmt::join(course.needs, " "));
        return true;
    }
}

void write_course(const fs::path& folder, const Course& course, int students) {
    write_cases(folder, course.cases);
    write(folder / "suite.yaml", course.suite);
    for (int student = 0; student < students; ++student) {
        const fs::path own = folder / fmt::format("class/{}", student);
        const std::string source =
            replaced(course.source, "SUM", is_careless(student) ? "a + b + a % 2" : "a + b");
        fs::create_directories(own);
        write(own / course.file, replaced(source, "ID", std::to_string(student)));
    }
}

void check_verdicts(const fs::path& folder, const Course& course, int students, int others) {
    const nlohmann::json results = results_in(folder);
    if (results.at("environment").at("isolation") == "basic") {
        throw std::runtime_error("the harness ran without isolation");
    }
    std::set<std::pair<int, int>> judged;
    for (const nlohmann::json& test : results.at("tests")) {
        const int student = std::stoi(test.at("submission").get<std::string>());
        const int number = last_number_in(test.at("name"));
        const bool has_run = !test.contains("shared") && test.at("reused") == false;
        if (!has_run || test.at("verdict") != right_verdict(student, number, students)) {
            throw std::runtime_error("a result is not what it should be: " + test.dump());
        }
        judged.emplace(student, number);
    }
    if (std::ssize(judged) != std::ptrdiff_t{students + others} * course.cases) {
        throw std::runtime_error(fmt::format("the harness gave {} results", judged.size()));
    }
}

void race_course(const fs::path& folder, const Course& course, int students) {
    if (lacks_tools(course)) {
        return;
    }
    write_course(folder, course, students);
    write_loop(folder, course);
    std::vector<double> loop_times;
    std::vector<double> harness_times;
    for (int round = 0; round < rounds; ++round) {
        start_afresh(folder);
        loop_times.push_back(seconds_for([&] { run_loop(folder); }));
        check_loop(folder, course, students);
        harness_times.push_back(seconds_for([&] { run(grader(folder)); }));
        check_verdicts(folder, course, students);
    }
    const double loop = median(loop_times);
    const double graded = median(harness_times);
    fmt::print("| Class | Modes | Shell loop, s | `grade`, s | Times as fast |\n|---|---|---|---|---|\n"
               "| {}, {} students on {} cases | {} | {:.2f} | {:.2f} | {:.2f} |\n",
               course.title, students, course.cases, modes_in(folder), loop, graded, loop / graded);
}

} // namespace usbox::bench
