"""Judges "Guess the number". The manual's page "A judge of your own" describes what a judge can use."""

from __future__ import annotations

from collections import Counter

from mazegrade import Game, Program, Reply

MOVES = [11, 50, 89]
CRASHES_COST = "ending"
BLOCKING = ["hints", "range", "ending"]

# 1, 100, 2, 99 and so on find the number without trusting a hint.
GUESSES = [guess for low in range(1, 51) for guess in (low, 101 - low)]

# "Your guess is higher" says that the guess is high, and any other "higher" that it is low.
UP, DOWN = "higher|bigger|larger|greater|above|more than|go up|increase", "lower|smaller|less|below|go down|decrease"
GUESS_IS = r"(guess|your number|entered|that|you|\d)('s|'re| is| was| are| guessed)( a| bit| little| much| way| still)*"
HIGH = rf"\b(high(?! score)|too (big|large|great|much)|oversho\w+|{DOWN})\b|{GUESS_IS} ({UP})"
LOW = rf"\b(low|too (small|little|less)|undersho\w+|{UP})\b|{GUESS_IS} ({DOWN})"
CLEAR = r"\btoo\b|\b(go|try|aim|guess|(guess|my number|secret number) (is|was)) \w+er\b"
RIGHT = r"\b(correct|right|got it|guessed|congrat\w+|win|won)\b"

# Of the games that begin with the same two hints, only so many are played to the end.
first_hints: Counter[object] = Counter()


def hint(reply: Reply) -> str | None:
    return None if reply.ended else reply.means(high=HIGH, low=LOW)


def wrong_hint(reply: Reply, message: str, expected: str = "") -> None:
    """A bare "Higher!" can be meant either way, so only clear words lose points."""
    if reply.says(CLEAR):
        reply.loses("hints", message, expected=expected)
    else:
        reply.doubts("hints", f"If its words are read rightly: {message}")


def play(game: Game) -> int | None:
    """Gives the game's number. That is 0 if only 1 and 100 were ruled out, and None if not even they were."""
    hinted: dict[int, Reply] = {}
    for guess in GUESSES:
        reply, inward = game.type(guess), 1 if guess <= 50 else -1
        if not hint(reply):
            return check_end(reply, guess, guess + inward, hinted) or (0 if 100 in hinted else None)
        if hint(reply) != hint(hinted.get(guess - inward, reply)):
            wrong_hint(reply, f"No number fits the hints for {guess - inward} and {guess}.")
            return 0
        hinted[guess] = reply
        if guess == 100:
            ends = hint(hinted[1]), hint(reply)
            if ends == ("low", "high"):
                reply.passes("hints")
            first_hints[ends] += 1
            if first_hints[ends] > 30:
                return 0
    if hint(hinted[1]) == hint(hinted[100]):
        end = hinted[1 if hint(reply) == "high" else 100]
        end.loses("range", f"Both 1 and 100 are called too {hint(reply)}, so the number is not from 1 to 100.")
    return 0


def check_end(reply: Reply, number: int, neighbour: int, hinted: dict[int, Reply]) -> int | None:
    """Judges the first reply that is no hint, and gives the number if that guess was right."""
    count, other = len(hinted) + 1, hinted.get(neighbour) or reply.instead(neighbour)
    if reply.ended and other.ended:
        reply.loses("ending", f"The game ends on guess number {count}, whether that is {number} or {neighbour}.")
        if reply.says(RIGHT) and count in reply.numbers:
            reply.passes("count")
        return number if reply.says(RIGHT) else None
    if not hint(other) or not (reply.ended or reply.asked or reply.says(RIGHT)):
        (reply if hint(other) or not reply.ended else other).doubts("hints", "No hint was found in this reply.")
        return None
    for guess, earlier in {**hinted, neighbour: other}.items():
        due = "high" if guess > number else "low"
        if hint(earlier) != due:
            wrong_hint(earlier, f"The number is {number}, but {guess} is called too {hint(earlier)}.", f"Too {due}")
        elif reply.message.startswith(earlier.message + "\n"):
            wrong_hint(reply, f"The right guess, {number}, is also called too {due}.", "Right!")
        else:
            earlier.passes("hints")
    reply.check("count", count in reply.numbers, f"The count of guesses, {count}, is not printed.", expected=str(count))
    reply.check("ending", reply.ended or reply.asked, f"The game goes on after the right guess, {number}.")
    return number


def judge(program: Program) -> None:
    # A right program shows both ends in 1,444 games, but for once in a million gradings.
    # 463 games show a number that is out of range once in 101 games, 99 times in 100.
    numbers: Counter[int | None] = Counter()
    for played, game in enumerate(program.games(1444), 1):
        numbers[play(game)] += 1
        if played >= 463 and numbers[1] and numbers[100]:
            break
    seen, missing = [number for number in numbers if number], [end for end in (1, 100) if not numbers[end]]
    if not missing:
        program.passes("range")
    elif not numbers[None]:
        what = f"always {seen[0]}" if len(seen) == 1 else f"never {missing[0]}"
        program.loses("range", f"In {sum(numbers.values())} games the number was {what}.")
