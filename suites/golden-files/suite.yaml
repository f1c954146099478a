# A CI gate on a CMake build tree whose program needs the shared library beside it:
#   cmake -S project -B build && cmake --build build && usbox-harness suite.yaml
# Configure with -DWRONG=ON to see it fail, and add --update-expected to accept a change.
name: golden-files
vars: { build: build }

tests:
  - name: wraps
    binary: ${build}/wrap
    mounts: ["${build}"]
    args: [20]
    cases: cases/*.in
    compare: exact
