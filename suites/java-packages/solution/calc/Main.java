package calc;

import calc.text.Tokens;
import java.io.IOException;

public class Main {
    public static void main(String[] arguments) throws IOException {
        long sum = 0;
        for (long number : Tokens.numbers(new String(System.in.readAllBytes()))) {
            sum += number;
        }
        System.out.println(sum);
    }
}
