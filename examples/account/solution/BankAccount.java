public class BankAccount {
    private int balance;

    public BankAccount(int openingBalance) {
        balance = openingBalance;
    }

    public int getBalance() {
        return balance;
    }

    public void deposit(int amount) {
        if (amount <= 0) {
            throw new IllegalArgumentException("A deposit must be positive");
        }
        balance += amount;
    }

    public void withdraw(int amount) {
        if (amount > balance) {
            throw new InsufficientFunds();
        }
        balance -= amount;
    }
}
