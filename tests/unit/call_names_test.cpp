#include "harness/build/call_names.hpp"

#include <gmock/gmock.h>

namespace usbox {
namespace {

using ::testing::ElementsAre;

ProgramNames names_of_source(std::string_view source) {
    ProgramNames names;
    names.add_source(source);
    return names;
}

std::string lacking(const std::string& expression, std::string_view program, std::string_view reference) {
    return undefined_function({.expression = expression}, names_of_source(program),
                              names_of_source(reference))
        .value_or("");
}

TEST(CallNames, AFunctionOfTheReferencesMustBeThePrograms) {
    const std::string_view reference = "int max(int a, int b) { return a; } int one() { return 1; }";
    for (const char* without :
         {"", "int max(int, int);", "using std::max;", "S::S() : max(1) {}", "// int max(int a) {}\n",
          "int f(int max) { return max(1, 2); }", "const int n = max(1, 2);",
          "const char* s = \"; int max() {}\";", "struct S { int max() {} };"}) {
        EXPECT_EQ(lacking("max(1, 2)", without, reference), "max") << without;
    }
    for (const char* with :
         {"int\nmax (int a, int b)\n{ return a; }", "#define max(a, b) a\n", "auto max = [](int, int) {};",
          "template <class T = int> T max(T a, T b) {}", "namespace n { int max(int, int); }",
          "int (*max)(int, int);", "extern \"C\" { int max(int a, int b) {} }",
          "struct S { friend S max(S, S) {} };", "#define MAKE(x) int m##x() {}\nMAKE(ax)",
          "char c = '{'; long n = 1'000; int max(a, b) int a, b; {}",
          "#if A\nint f() {\n#else\nint f() {\n#endif\n}\nint max() {}"}) {
        EXPECT_EQ(lacking("max(1, 2)", with, reference), "") << with;
    }
    EXPECT_EQ(lacking("std::max(one(), abs(2))", "int one() {}", reference), "");
}

TEST(CallNames, WithoutAReferenceACallMustUseSomethingOfThePrograms) {
    EXPECT_EQ(lacking("abs(-1)", "int main(void) {}", ""), "abs");
    EXPECT_EQ(lacking("strlen(name)", "char name[9];", ""), "");
    EXPECT_EQ(lacking("sizeof(int)", "", ""), "");
}

TEST(CallNames, ATypeThatIsOnlyUsedIsNotDeclared) {
    EXPECT_THAT(
        names_of_source("using std::map; struct list {}; vector<int> f(set<int> s) {} int n = EOF;").global,
        ElementsAre("f", "list", "n"));
}

TEST(CallNames, OnlyBareCallsAreQualified) {
    EXPECT_EQ(with_global_calls("swap(a, \"swap(\"); v.swap(w); std::swap(a, b)", {"swap"}),
              " ::swap(a, \"swap(\"); v.swap(w); std::swap(a, b)");
}

} // namespace
} // namespace usbox
