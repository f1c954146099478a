import java.util.InputMismatchException;
import java.util.Scanner;

public class Sum {
    public static long add(long first, long second) {
        return first + second;
    }

    public static void main(String[] arguments) {
        Scanner input = new Scanner(System.in);
        try {
            System.out.println(add(input.nextLong(), input.nextLong()));
        } catch (InputMismatchException error) {
            System.err.println("expected two numbers");
            System.exit(1);
        }
    }
}
