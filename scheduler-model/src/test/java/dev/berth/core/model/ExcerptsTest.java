package dev.berth.core.model;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class ExcerptsTest {
    @Test
    void aLongMessageKeepsItsBeginningAndItsCause() {
        assertThat(Excerpts.message("require: " + "\ud83d\ude00 && ".repeat(2_000) + "is no expression"))
                .startsWith("require: ")
                .endsWith("is no expression")
                .hasSizeLessThan(1_200);
    }

    @Test
    void theLongestNameIsQuotedWhole() {
        String message = "unknown node \"" + "n".repeat(Limits.NAME_LENGTH) + "\"";
        assertThat(Excerpts.message(message)).isEqualTo(message);
    }

    @Test
    void whatCannotBeSeenIsNamed() {
        assertThat(Excerpts.message("unknown node a\u00a0\u00a0b\u200b"))
                .isEqualTo("unknown node a<no-break space, U+00A0>b<zero width space, U+200B>");
    }
}
