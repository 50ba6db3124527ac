#include <stdio.h>
int main(int count, char** words) {
    int base = 0, number;
    if (count > 1) fscanf(fopen(words[1], "r"), "%d", &base);
    printf("Number: ");
    scanf("%d", &number);
    printf("Sum: %d\n", base + number);
    fprintf(fopen("sum.txt", "w"), "%d\n", base + number);
}
