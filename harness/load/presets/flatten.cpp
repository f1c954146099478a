// Usage: usbox-flatten YAML NAME OUTPUT
// A step of the build: writes C++ that defines usbox::NAME as the file's tree, for Tree::parse_preset.

#include "harness/load/yaml.hpp"
#include "harness/load/yaml_flat.hpp"

#include <exception>
#include <fstream>
#include <iostream>
#include <iterator>
#include <span>
#include <string>

int main(int argc, char** argv) try {
    const std::span arguments(argv, static_cast<std::size_t>(argc));
    if (arguments.size() != 4) {
        std::cerr << "usage: usbox-flatten YAML NAME OUTPUT\n";
        return 2;
    }
    std::ifstream input(arguments[1]);
    const std::string source(std::istreambuf_iterator<char>(input), {});
    usbox::Diagnostics diagnostics(arguments[1], source);
    usbox::yaml::Tree tree;
    const std::string flat = usbox::yaml::flatten(tree.parse(source, diagnostics));
    diagnostics.raise();

    std::ofstream output(arguments[3]);
    output << "#include <string_view>\nnamespace usbox {\nextern const std::string_view " << arguments[2]
           << "{\"";
    for (const char byte : flat) {
        output << "\\x" << std::hex << static_cast<int>(static_cast<unsigned char>(byte));
    }
    output << "\", " << std::dec << flat.size() << "};\n}\n";
    output.close();
    return output ? 0 : 1;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
