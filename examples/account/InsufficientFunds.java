/** Thrown when a withdrawal is more than the balance. */
public class InsufficientFunds extends RuntimeException {
    public InsufficientFunds() {
        super("The balance is too low");
    }
}
