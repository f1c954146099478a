package calc.text;

import java.util.List;
import java.util.regex.Pattern;

public class Tokens {
    private static final Pattern NUMBER = Pattern.compile("-?[0-9]+");

    public static List<Long> numbers(String text) {
        return NUMBER.matcher(text).results().map(match -> Long.valueOf(match.group())).toList();
    }
}
