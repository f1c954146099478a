import static org.junit.jupiter.api.Assertions.assertEquals;

import calc.text.Tokens;
import java.util.List;
import org.junit.jupiter.api.Test;

class TokensTest {
    @Test
    void splitsOnSpaces() {
        assertEquals(List.of(1L, 20L), Tokens.numbers("1  20"));
    }

    @Test
    void keepsMinusSigns() {
        assertEquals(List.of(-3L), Tokens.numbers("-3"));
    }
}
