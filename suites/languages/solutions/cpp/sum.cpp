#include <iostream>

long long add(long long first, long long second) {
    return first + second;
}

int main() {
    long long first = 0;
    long long second = 0;
    if (!(std::cin >> first >> second)) {
        std::cerr << "expected two numbers\n";
        return 1;
    }
    std::cout << add(first, second) << '\n';
}
