package dev.berth.client.steps;

import java.util.Collection;
import java.util.Locale;
import java.util.Optional;

/** Finds what a misspelt word was meant to be. */
public final class Spelling {
    private Spelling() {}

    /** {@code Did you mean "x"?}, if one of the known words is close. Case and separators do not count. */
    public static Optional<String> suggest(String word, Collection<String> known) {
        String typed = bare(word);
        int bar = Math.min(3, Math.max(1, typed.length() / 3)) + 1;
        String closest = null;
        for (String candidate : known) {
            String meant = bare(candidate);
            if (Math.abs(meant.length() - typed.length()) < bar) {
                int distance = distance(typed, meant);
                if (distance < bar) {
                    bar = distance;
                    closest = candidate;
                }
            }
        }
        return Optional.ofNullable(closest).map(meant -> "Did you mean \"" + meant + "\"?");
    }

    private static String bare(String word) {
        return word.toLowerCase(Locale.ROOT).replace("_", "").replace("-", "");
    }

    /** Edits from one to the other, where swapping two neighbours is one edit. */
    private static int distance(String a, String b) {
        int[][] edits = new int[a.length() + 1][b.length() + 1];
        for (int i = 0; i <= a.length(); i++) {
            for (int j = 0; j <= b.length(); j++) {
                if (i == 0 || j == 0) {
                    edits[i][j] = i + j;
                    continue;
                }
                int replace = edits[i - 1][j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
                edits[i][j] = Math.min(replace, Math.min(edits[i - 1][j], edits[i][j - 1]) + 1);
                if (i > 1 && j > 1 && a.charAt(i - 1) == b.charAt(j - 2) && a.charAt(i - 2) == b.charAt(j - 1)) {
                    edits[i][j] = Math.min(edits[i][j], edits[i - 2][j - 2] + 1);
                }
            }
        }
        return edits[a.length()][b.length()];
    }
}
