"""The made-up suites, classes and package whose pages test_pages.py drives. Each is a folder's files."""

MARKUP = "<img src=x onerror=alert(1)>"
CLOSER = "</script></template><script>alert(2)</script>"

SUITE = {
    "suite.yaml": f"""
tests:
- {{name: passes, run: echo 1, expect: {{stdout: 1}}}}
- {{name: "{MARKUP}", run: [echo, "{CLOSER}"], expect: {{stdout: 1}}}}
- {{name: shouts, run: echo YES, expect: {{stdout: Yes}}}}
- {{name: sleeps, run: sleep 5, limits: {{wall: 100ms}}}}
"""
}

SHELL_CLASS = {
    "hw.yaml": """
programs: {p: {submission: main.sh}}
defaults: {program: p}
tests:
- {name: easy, args: [1], expect: {stdout: 1}}
- {name: hard, args: [2], expect: {stdout: 4}}
- {name: secret, args: [3], expect: {stdout: swordfish}, hidden: true, points: 0}
""",
    "class/right/main.sh": "(($1 < 3)) && echo $(($1 * $1)) || echo swordfish",
    **{f"class/linear{number}/main.sh": "echo $1" for number in range(4)},
    f"class/{MARKUP}/main.sh": f"echo '{CLOSER}'",
    "class/unclear/other.sh": "echo 1",
}

PRIVATE_REMARK = "a remark that only staff see"
RIGHT = f"""#include <stdio.h>
/* Prints 12 / n, or 0:
   {PRIVATE_REMARK}. */

int main(void) {{
    int n = 0;
    scanf("%d", &n);
    printf("%d\\n", n ? 12 / n : 0);
    return 0;
}}
"""
DIVIDES_BY_ZERO = RIGHT.replace("n ? 12 / n : 0", "12 / n")

C_CLASS = {
    "hw.yaml": """
due: 2027-01-15 23:59
late: {penalty: 25%}
programs: {p: {submission: main.c}}
defaults: {program: p}
tests:
- {name: four, stdin: "4\\n", expect: {stdout: 3}, description: Divides evenly}
- {name: zero, stdin: "0\\n", expect: {stdout: 0}, hint: What is 12 / 0?}
- {name: nothing, expect: {stdout: 0}}
- {name: secret, stdin: "-6\\n", expect: {stdout: -2}, hidden: true}
""",
    "roster.csv": """id,name,group
101,"Núñez, José",
102,Søren Late,
103,Cora Crash,pair
104,Pat Partner,pair
105,Carl Crash,
106,Una Unbuilt,
107,Mia Misnamed,
""",
    "overrides.csv": "note;id;files;score\n",
    "class/nunez_101_1_main.c": RIGHT,
    "class/late_LATE_102_2_Main.c": RIGHT,
    "class/crash_103_3_main.c": DIVIDES_BY_ZERO,
    "class/crash_105_5_main.c": ("// Carl's\n\n" + DIVIDES_BY_ZERO).replace(
        "\n", "\r\n"
    ),
    "class/unbuilt_106_6_main.c": RIGHT.replace("&n", "&m"),
    "class/misnamed_107_7_first.c": "// The first try\n" + DIVIDES_BY_ZERO,
    "class/misnamed_107_8_second.c": "// The second try\n" + RIGHT,
}

# Enough students and tests that no list fits.
WIDE_CLASS = {
    "hw.yaml": "programs: {p: {submission: main.sh}}\ndefaults: {program: p}\ntests:\n"
    + "".join(f"- {{name: t{n}, expect: {{stdout: 1}}}}\n" for n in range(9)),
    **{f"class/s{n}/other.sh": "echo 1" for n in range(60)},
    "class/working/main.sh": "echo 1\n" + "# A long file.\n" * 10_000,
}

PACKAGE = {
    "echo/problem.yaml": "problem_format_version: 2023-07-draft\nname: Echo\nlimits: {time_limit: 2}\n",
    "echo/data/sample/1.in": "1\n",
    "echo/data/sample/1.ans": "1\n",
    "echo/data/secret/2.in": "2\n",
    "echo/data/secret/2.ans": "2\n",
    "echo/submissions/accepted/cat.sh": "cat\n",
    "echo/submissions/wrong_answer/always_one.sh": "echo 1\n",
    "echo/submissions/wrong_answer/secretly_right.sh": "cat\n",
}
