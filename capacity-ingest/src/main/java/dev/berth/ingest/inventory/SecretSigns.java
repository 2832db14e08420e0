package dev.berth.ingest.inventory;

import java.util.regex.Pattern;

/** Guesses what is a secret, by names and patterns. */
public final class SecretSigns {
    private static final Pattern NAME = Pattern.compile(
            "(?i)passw|passphrase|(?<!by|com|sur|multi)pass(?![a-z])|ps?wd|secret|token|credential|cookie|community"
                    + "|(?<![a-z])((db|user|admin|root|bind|auth)?pw|psk|masterauth)(?![a-z])"
                    + "|(api|access|private|auth|account|encryption|license|shared)[_-]?key");

    /** These say where a secret is, or how it is used. */
    private static final Pattern ABOUT_ONE =
            Pattern.compile("(?i)(file|path|dir|script|cmd|command|method|type|timeout|use_empty)$");

    /** Finds the name in {@code NAME=VALUE}, {@code "NAME": VALUE} and {@code --NAME VALUE}. */
    private static final Pattern SETTING =
            Pattern.compile("(?<![\\w-])(?:[\\w-]++(?= *+= *+[^\\s,;&]|\" *+:)" + "|--[\\w-]++(?= ++[^\\s-]))");

    /** The option of a CIFS mount that names a file. */
    private static final Pattern CREDENTIALS_FILE = Pattern.compile("credentials=/");

    /** In a URL, in an HTTP header, and as MySQL's tools take it. */
    private static final Pattern LOGIN = Pattern.compile("://[^/\\s:]*+:(?!\\d++/)[^\\s@]{1,256}+@"
            + "|(?i:authorization: *+\\w++ \\S)|(?<!\\S)-u ?\\S++ ++-p[^\\s\\d]");

    private SecretSigns() {}

    public static boolean inName(String name) {
        return NAME.matcher(name).find() && !ABOUT_ONE.matcher(name).find();
    }

    public static boolean inValue(String value) {
        return LOGIN.matcher(value).find()
                || SETTING.matcher(CREDENTIALS_FILE.matcher(value).replaceAll(""))
                        .results()
                        .anyMatch(setting -> inName(setting.group()));
    }
}
