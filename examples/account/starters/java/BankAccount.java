public class BankAccount {
    public BankAccount(int openingBalance) {
    }

    // Write getBalance, deposit and withdraw here.
}
