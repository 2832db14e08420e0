package dev.berth.cli.terminal;

import dev.berth.client.json.Json;
import java.io.BufferedWriter;
import java.io.Console;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.util.Objects;
import java.util.Optional;

/** A command's standard streams. Output is buffered: call {@link #flush} before waiting for anything. */
public final class Terminal {
    public static final int WIDTH = 80;

    private final InputStream in;
    private final Writer out;
    private final PrintWriter err;
    private final boolean interactive;
    private final boolean colour;
    private boolean showingProgress;

    public Terminal(InputStream in, Writer out, Writer err, boolean interactive, boolean colour) {
        this.in = in;
        this.out = out;
        this.err = new PrintWriter(err);
        this.interactive = interactive;
        this.colour = colour;
    }

    public static Terminal system() {
        boolean interactive = isTerminal() && !"dumb".equals(System.getenv("TERM"));
        return new Terminal(
                System.in,
                new BufferedWriter(
                        new OutputStreamWriter(new FileOutputStream(FileDescriptor.out), StandardCharsets.UTF_8)),
                new OutputStreamWriter(System.err, StandardCharsets.UTF_8),
                interactive,
                interactive
                        && Objects.requireNonNullElse(System.getenv("NO_COLOR"), "")
                                .isEmpty());
    }

    /** Java 22 to 24 have a console even when output is piped, and a method that tells. */
    private static boolean isTerminal() {
        Optional<Console> console = Optional.ofNullable(System.console());
        try {
            return console.isPresent()
                    && (Boolean) Console.class.getMethod("isTerminal").invoke(console.get());
        } catch (ReflectiveOperationException beforeJava22) {
            return true;
        }
    }

    public InputStream in() {
        return in;
    }

    /** The same output, with another standard input. */
    public Terminal reading(InputStream other) {
        return new Terminal(other, out, err, interactive, colour);
    }

    public boolean isInteractive() {
        return interactive;
    }

    public synchronized void print(StyledLine line) {
        clearProgress();
        try {
            out.write(line.render(colour));
            out.write('\n');
        } catch (IOException e) {
            throw new OutputFailedException(e);
        }
        if (interactive) {
            flush();
        }
    }

    public void blankLine() {
        print(new StyledLine());
    }

    public void json(Object value) {
        print(StyledLine.of(Json.of(value)));
    }

    /** Prints text, wrapped to the width. */
    public void paragraph(Style style, String text) {
        paragraph(new StyledLine(), style, text);
    }

    /** Prints text after a lead, wrapped to hang under its own first word. A word is never broken. */
    public synchronized void paragraph(StyledLine lead, Style style, String text) {
        String rest = StyledLine.harmless(text);
        int room = Math.max(WIDTH / 4, WIDTH - lead.width());
        StyledLine line = new StyledLine().add(lead);
        int start = 0;
        while (rest.length() - start > room) {
            int end = rest.lastIndexOf(' ', start + room);
            end = end > start ? end : rest.indexOf(' ', start + room);
            if (end < 0) {
                break;
            }
            print(line.add(style, rest.substring(start, end)));
            line = new StyledLine().padTo(lead.width());
            start = end + 1;
        }
        print(line.add(style, rest.substring(start)));
    }

    /** One line on standard error, after whatever has been printed. */
    public synchronized void note(String text) {
        clearProgress();
        try {
            out.flush();
        } catch (IOException e) {
            // The note may be about just this failure, and the next print or flush reports it anyway.
        }
        err.print(StyledLine.harmless(text) + "\n");
        err.flush();
    }

    /** A line on standard error that the next output replaces. Only a terminal shows it. */
    public synchronized void progress(String text) {
        if (interactive) {
            String safe = StyledLine.harmless(text);
            err.print("\r" + safe.substring(0, Math.min(safe.length(), WIDTH - 1)) + "\033[K");
            err.flush();
            showingProgress = true;
        }
    }

    public synchronized void flush() {
        clearProgress();
        try {
            out.flush();
        } catch (IOException e) {
            throw new OutputFailedException(e);
        }
    }

    /** For help text, which holds nothing of the user's. */
    public PrintWriter usageWriter() {
        return new PrintWriter(out);
    }

    private void clearProgress() {
        if (showingProgress) {
            err.print("\r\033[K");
            err.flush();
            showingProgress = false;
        }
    }

    /** Standard output takes no more, so there is no use in going on. */
    public static final class OutputFailedException extends RuntimeException {
        private final boolean readerLeft;

        OutputFailedException(IOException cause) {
            super("cannot write to standard output: " + cause.getMessage(), cause);
            readerLeft = "Broken pipe".equals(cause.getMessage());
        }

        public boolean readerLeft() {
            return readerLeft;
        }
    }
}
