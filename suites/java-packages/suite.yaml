# Java in packages, judged as a program and by JUnit 5. Try: --set submission=wrong
name: java-packages
vars:
  submission: solution
  junit: /usr/share/java/junit-platform-console-standalone.jar
reference: ${submission}

programs:
  student:                        # calc.Main is found by its main method.
    submission: ["**/*.java"]
  unit:
    submission: ["**/*.java"]
    files: [TokensTest.java]
    build: [javac, -cp, "${junit}", -d, ., "${sources}"]

defaults:
  limits: { memory: 256MiB }

tests:
  - name: sums
    program: student
    cases: data/*.in
    points: 6

  - name: unit
    uses: [unit]
    run: [java, "-Xmx${heap_mib}m", -XX:+UseSerialGC, -cp, ".:${junit}",
          org.junit.platform.console.ConsoleLauncher, --select-class=TokensTest, --reports-dir=reports]
    report:
      junit: reports/TEST-junit-jupiter.xml
      cases: ["splitsOnSpaces()", "keepsMinusSigns()"]
    points: 4
