package dev.berth.core.model;

import java.util.Optional;
import java.util.regex.Pattern;

/** Which environment variables a request may set. The scheduler and the agent both ask. */
public final class Variables {
    private static final Pattern NAME = Pattern.compile("[A-Za-z_][A-Za-z0-9_]*");

    /** With any of these, a program that a host allows could be made to run another. */
    private static final Pattern RESERVED = Pattern.compile(String.join(
            "|",
            // The dynamic loader and the C library.
            "_*(LD|DYLD|GLIBC|MALLOC)_.*|GCONV_PATH|GETCONF_DIR|LOCPATH|NLSPATH|HOSTALIASES|OPENSSL_(CONF|ENGINES|MODULES)",
            // Shells.
            "BASH.*|ENV|PATH|CDPATH|FPATH|HOME|IFS|SHELL|SHELLOPTS|GLOBIGNORE|EXECIGNORE|POSIXLY_CORRECT|PS[0-4]",
            "PROMPT_COMMAND|ZDOTDIR|XDG_CONFIG_(HOME|DIRS)",
            // The loaders of interpreters.
            "CLASSPATH|_?JAVA_(TOOL_)?OPTIONS|JDK_JAVA_OPTIONS|JAVA_(HOME|OPTS)|JRE_HOME|JAVACMD",
            "DOTNET_(STARTUP_HOOKS|ROOT.*|ADDITIONAL_DEPS)|CORECLR_.*|MONO_(PATH|ENV_OPTIONS)|ERL_(.?FLAGS|LIBS)|JULIA_(LOAD|DEPOT)_PATH",
            "NODE_(OPTIONS|PATH)|PERL(5?LIB|5OPT|5DB)|RUBY(LIB|OPT)",
            "PYTHON(PATH|HOME|STARTUP|INSPECT|USERBASE|WARNINGS|BREAKPOINT|PLATLIBDIR|PYCACHEPREFIX)|LUA_(INIT|C?PATH).*",
            "GEM_(HOME|PATH)|TCLLIBPATH|PHPRC|PHP_INI_SCAN_DIR|R_(PROFILE|ENVIRON|LIBS).*"));

    private Variables() {}

    /** Why no request may set it, to follow the word "env". */
    public static Optional<String> objection(String name) {
        if (!NAME.matcher(name).matches()) {
            return Optional.of("has \"" + name + "\", and a variable's name is made of letters, digits and _");
        }
        if (name.startsWith("BERTH_")) {
            return Optional.of("may not set " + name + ", as the agent sets the variables that begin with BERTH_");
        }
        return RESERVED.matcher(name).matches()
                ? Optional.of("may not set " + name + ", which tells a loader or a shell what to run")
                : Optional.empty();
    }
}
