#include "tests/bench/baseline.hpp"
#include "tests/bench/benchmarks.hpp"

#include <algorithm>
#include <random>

namespace usbox::bench {
namespace {

// A small program, under headers that are chosen and ordered at random. Some use the one that has all.
std::string submission(std::mt19937& random, bool takes_all) {
    Words headers{"iostream", "vector", "algorithm"};
    const Words others{"string", "map",     "cmath",   "sstream", "iomanip",
                       "set",    "numeric", "cstdlib", "queue",   "fstream"};
    std::ranges::sample(others, std::back_inserter(headers), static_cast<int>(random() % 4), random);
    std::ranges::shuffle(headers, random);
    std::string source = fmt::format("// Submission {}\n", random());
    for (const std::string& header : takes_all ? Words{"bits/stdc++.h"} : headers) {
        source += fmt::format("#include <{}>\n", header);
    }
    return source + R"(using namespace std;
int main() {
    vector<long> numbers;
    for (long number; cin >> number;) numbers.push_back(number);
    sort(numbers.begin(), numbers.end());
    cout << numbers.front() + numbers.back() << endl;
})";
}

} // namespace

void time_cpp_class(const fs::path& folder, int students) {
    constexpr int cases = 10;
    write_cases(folder, cases);
    write(folder / "suite.yaml",
          "programs: {p: {submission: main.cpp}}\ntests: [{name: add, program: p, cases: '*.in'}]\n");
    fmt::print("| {} C++ submissions | Plain `g++`, s | `grade`, s | Times as fast |\n|---|---|---|---|\n",
               students);
    for (const auto& [name, share] :
         {std::pair("Three to six standard headers", 0U), {"A third use `bits/stdc++.h`", 1U}}) {
        std::mt19937 random(1); // NOLINT(cert-msc32-c, cert-msc51-cpp): the same class each time
        const auto source_of = [&](int student) {
            return folder / fmt::format("class/{}/main.cpp", student);
        };
        for (int student = 0; student < students; ++student) {
            fs::create_directories(source_of(student).parent_path());
            write(source_of(student), submission(random, random() % 3 < share));
        }
        fs::remove_all(folder / "out");
        const double bare = seconds_for([&] {
            for_each_case(students, workers, [&](int student) {
                const std::string program = folder / fmt::format("bare-{}", student);
                run({"g++", "-std=gnu++20", "-O2", "-Wall", "-pthread", "-o", program, source_of(student)});
                spawn_loop({program}, folder, cases, 1);
                return true;
            });
        });
        const double graded = seconds_for([&] { run(grader(folder)); });
        check_all_passed(folder, students * cases);
        fmt::print("| {} | {:.1f} | {:.1f} | {:.2f} |\n", name, bare, graded, bare / graded);
    }
}

} // namespace usbox::bench
