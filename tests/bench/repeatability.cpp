#include "harness/os/file.hpp"
#include "harness/os/process.hpp"
#include "tests/bench/benchmarks.hpp"

#include <array>
#include <csignal>
#include <random>
#include <set>
#include <thread>

#include <unistd.h>

namespace usbox::bench {
namespace {

// Each prints one bit of memory that it never set, in which earlier code left an address.
constexpr std::array<std::pair<const char*, const char*>, 3> careless_reads{{
    {"stack", "__attribute__((noinline)) void fill(void) { char* volatile p[8]; for (int i = 0; i < 8; i++) "
              "p[i] = (char*)p; }\n"
              "__attribute__((noinline)) long peek(void) { volatile long n[8]; return n[3]; }\n"
              "long stale(void) { fill(); return peek(); }\n"},
    {"heap",
     "long stale(void) { void* volatile p = malloc(32); free(p); return *(volatile long*)malloc(32); }\n"},
    {"library",
     "long stale(void) { void* volatile p = malloc(4000); void* volatile fence = malloc(8); (void)fence;\n"
     "  free(p); return *(volatile long*)malloc(4000); }\n"},
}};

void write_class(const fs::path& folder) {
    for (const auto& [name, source] : careless_reads) {
        fs::create_directories(folder / "class" / name);
        write(folder / "class" / name / "main.c",
              fmt::format("#include <stdio.h>\n#include <stdlib.h>\n#include <unistd.h>\n{}"
                          "int main(int argc, char** argv) {{ long n = stale(); usleep(20000);\n"
                          "  printf(\"%ld\\n\", n >> atoi(argv[argc - 1]) & 1); }}\n",
                          source));
    }
    std::string suite = "name: careless\nprograms: {p: {submission: [main.c]}}\n"
                        "defaults: {program: p, limits: {wall: 500ms}, expect: {stdout: '1'}}\ntests:\n";
    for (int bit = 4; bit < 24; ++bit) {
        suite += fmt::format("- {{name: bit{0}, args: [{0}]}}\n", bit);
    }
    write(folder / "suite.yaml", suite);
}

// The pause is longer than the wall limit.
void grade_with_a_pause(const fs::path& folder, const Words& options, std::chrono::milliseconds delay) {
    const pid_t pid = os::spawn(grader(folder, options), {-1, -1, -1}, environ);
    std::this_thread::sleep_for(delay);
    ::kill(pid, SIGSTOP);
    std::this_thread::sleep_for(std::chrono::milliseconds(600));
    ::kill(pid, SIGCONT);
    if (os::wait_for(pid) != 0) {
        throw std::runtime_error("a grading failed, or held a grade");
    }
}

// Keeps a core busy for as long as it lives.
class Hog {
public:
    Hog() : pid_(os::spawn(Words{built("act"), "burn", "600000"}, {-1, -1, -1}, environ)) {}
    Hog(const Hog&) = delete;
    Hog& operator=(const Hog&) = delete;
    ~Hog() {
        ::kill(pid_, SIGKILL);
        os::wait_for(pid_);
    }

private:
    pid_t pid_;
};

} // namespace

void grade_repeatedly(const fs::path& folder, int count) {
    write_class(folder);
    const Hog hog;
    std::mt19937 random(1); // NOLINT(cert-msc*): the same pauses every time
    fmt::print("| Modes | Gradings | Different grades.csv |\n|---|---|---|\n");
    for (const char* isolation : {"namespaces", "landlock"}) {
        std::set<std::string> gradebooks;
        for (int round = 0; round < count; ++round) {
            fs::remove_all(folder / "out");
            grade_with_a_pause(folder, {"--isolation", isolation, "--trust-suite"},
                               std::chrono::milliseconds(random() % 700));
            gradebooks.emplace(os::Contents::of(folder / "out/grades.csv").bytes());
        }
        fmt::print("| {} | {} | {} |\n", modes_in(folder), count, gradebooks.size());
        if (gradebooks.size() > 1) {
            throw std::runtime_error("the grades differ:\n" + *gradebooks.begin() + *gradebooks.rbegin());
        }
    }
}

} // namespace usbox::bench
