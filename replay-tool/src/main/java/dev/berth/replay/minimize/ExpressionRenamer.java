package dev.berth.replay.minimize;

import dev.berth.replay.minimize.Pseudonyms.Role;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Replaces the names in a CEL expression, and drops its comments. */
final class ExpressionRenamer {
    private static final String STRING = "(?:[bB]?[rR](?:'''.*?'''|\"\"\".*?\"\"\"|'[^']*+'|\"[^\"]*+\")"
            + "|[bB]?(?:'''.*?'''|\"\"\".*?\"\"\"|'(?:[^'\\\\]++|\\\\.)*+'|\"(?:[^\"\\\\]++|\\\\.)*+\"))";
    private static final Pattern TOKEN = Pattern.compile(
            "(?<comment>//[^\\n]*)"
                    + "|(?<own>\\b(?:node|workload|group)\\s*(?:\\.\\s*\\w+|\\[\\s*['\"]\\w+['\"]\\s*]))"
                    + "|\\.\\s*(?<test>startsWith|endsWith|contains|matches)\\s*\\(\\s*(?<argument>(?>" + STRING
                    + "))\\s*\\)"
                    + "|\\.\\s*(?:`(?<quoted>[^`]*)`|(?<field>[A-Za-z_]\\w*+)(?!\\s*\\())"
                    + "|(?<string>" + STRING + ")"
                    + "|\\w+",
            Pattern.DOTALL);
    private static final Pattern ESCAPE = Pattern.compile("\\\\(?:u(\\p{XDigit}{4})|(.))");

    private final Pseudonyms names;

    ExpressionRenamer(Pseudonyms names) {
        this.names = names;
    }

    String rename(String expression) {
        Matcher token = TOKEN.matcher(expression);
        StringBuilder renamed = new StringBuilder();
        while (token.find()) {
            token.appendReplacement(renamed, Matcher.quoteReplacement(replacement(token)));
        }
        return token.appendTail(renamed).toString().strip();
    }

    private String replacement(Matcher token) {
        if (token.group("test") != null) {
            // Pseudonyms share no prefix or pattern with the names, so the test becomes a list of those that pass.
            return names.ofThose(test(token.group("test"), value(token.group("argument"))))
                    .collect(Collectors.collectingAndThen(
                            Collectors.joining("|"), any -> ".matches('^(" + (any.isEmpty() ? "none" : any) + ")$')"));
        }
        if (token.group("string") != null) {
            return "'" + names.of(Role.VALUE, value(token.group("string"))) + "'";
        }
        String field = token.group("field") != null ? token.group("field") : token.group("quoted");
        if (field != null) {
            return "." + names.of(Role.LABEL, field);
        }
        return token.group("comment") != null ? "" : token.group();
    }

    private static Predicate<String> test(String function, String argument) {
        return switch (function) {
            case "startsWith" -> name -> name.startsWith(argument);
            case "endsWith" -> name -> name.endsWith(argument);
            case "contains" -> name -> name.contains(argument);
            default -> regex(argument);
        };
    }

    /** With the library that CEL itself uses. */
    private static Predicate<String> regex(String source) {
        try {
            com.google.re2j.Pattern pattern = com.google.re2j.Pattern.compile(source);
            return name -> pattern.matcher(name).find();
        } catch (com.google.re2j.PatternSyntaxException e) {
            return name -> false;
        }
    }

    private static String value(String literal) {
        String quoted = literal.replaceFirst("^[bBrR]+", "");
        int quotes = quoted.length() >= 6 && (quoted.startsWith("'''") || quoted.startsWith("\"\"\"")) ? 3 : 1;
        String text = quoted.substring(quotes, quoted.length() - quotes);
        if (literal.matches("(?s)[bB]?[rR].*")) {
            return text;
        }
        return ESCAPE.matcher(text)
                .replaceAll(escape -> Matcher.quoteReplacement(
                        escape.group(1) != null
                                ? Character.toString(Integer.parseInt(escape.group(1), 16))
                                : escape.group(2).replace('n', '\n').replace('t', '\t')));
    }
}
