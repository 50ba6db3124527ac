#include <iostream>

int main() {
    double first, second;
    char op;
    std::cout << "First number: ";
    std::cin >> first;
    std::cout << "Second number: ";
    std::cin >> second;
    std::cout << "Operator (+ - * /): ";
    std::cin >> op;

    if (op == '+') {
        std::cout << "Result: " << first + second << "\n";
    } else if (op == '-') {
        std::cout << "Result: " << first - second << "\n";
    } else if (op == '*') {
        std::cout << "Result: " << first * second << "\n";
    } else if (op != '/') {
        std::cout << "Unknown operator\n";
    } else if (second == 0) {
        std::cout << "Cannot divide by zero\n";
    } else {
        std::cout << "Result: " << first / second << "\n";
    }
    return 0;
}
