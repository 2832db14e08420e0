package dev.berth.ingest.pacemaker.crm;

import com.google.common.base.Ascii;
import dev.berth.core.model.Excerpts;
import dev.berth.ingest.inventory.ImportException;
import dev.berth.ingest.inventory.SecretSigns;

/** A word of a statement, with its quotes and escapes taken off. {@code quoted} if any part of it was in quotes. */
record Word(String text, boolean quoted, Statement.Part part) {
    /** For a message. A value is not shown, since it may be a password. */
    static String shown(String text) {
        int equals = text.indexOf('=');
        String name = equals > 0 ? text.substring(0, equals) : text;
        if (SecretSigns.inValue(name)) {
            return "a word with a secret in it";
        }
        return '"' + Excerpts.value(equals > 0 ? name + "=..." : name) + '"';
    }

    boolean is(String keyword) {
        return text.equalsIgnoreCase(keyword);
    }

    String keyword() {
        return Ascii.toLowerCase(text);
    }

    boolean isPair() {
        return text.indexOf('=') > 0;
    }

    /** Whether it is like {@code 100:} or {@code name:}. */
    boolean isLabel() {
        return text.length() > 1 && text.endsWith(":") && !isPair();
    }

    String label() {
        return text.substring(0, text.length() - 1);
    }

    String name() {
        return isPair() ? text.substring(0, text.indexOf('=')) : text;
    }

    /** The name of a pair that is part of the syntax, and so may be in any case. */
    String key() {
        return Ascii.toLowerCase(name());
    }

    /** What follows the equals sign. crm writes an empty value in quotes. */
    String value() {
        if (!quoted && text.indexOf('=') == text.length() - 1) {
            throw error("has no value, so it may be cut off. Write no space after =, and an empty value as \"\".");
        }
        return text.substring(text.indexOf('=') + 1);
    }

    Word with(String other) {
        return new Word(other, quoted, part);
    }

    PastedLine line() {
        return part.line();
    }

    ImportException error(String cause) {
        return error(shown(text), cause);
    }

    ImportException error(String subject, String cause) {
        return line().error(subject + " " + cause
                + (part.wrapped()
                        ? " The line begins no statement, so it was read as the rest of the one above. If it is prose, delete it."
                        : ""));
    }
}
