import random


def main() -> None:
    number = random.randint(1, 100)
    print("I am thinking of a number from 1 to 100.")
    count = 0
    while True:
        guess = int(input("Your guess: "))
        count += 1
        if guess == number:
            break
        print("Too high." if guess > number else "Too low.")
    print(f"Right! Guesses taken: {count}")


if __name__ == "__main__":
    main()
