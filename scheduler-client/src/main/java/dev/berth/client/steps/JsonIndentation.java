package dev.berth.client.steps;

import java.io.IOException;
import java.io.Reader;

/**
 * JSON may be indented with tabs, and the YAML parser takes only one in a row. This makes spaces of those that indent
 * the lines after an opening brace in the first column, where indentation means nothing.
 */
final class JsonIndentation extends Reader {
    private final Reader text;
    private boolean atLineStart = true;
    private boolean indenting = true;
    private boolean inBraces;

    JsonIndentation(Reader text) {
        this.text = text;
    }

    @Override
    public int read(char[] buffer, int offset, int length) throws IOException {
        int count = text.read(buffer, offset, length);
        for (int i = offset; i < offset + count; i++) {
            char c = buffer[i];
            if (!Character.isWhitespace(c)) {
                inBraces = atLineStart ? c == '{' : inBraces;
                indenting = false;
            } else if (c == '\t' && indenting && inBraces) {
                buffer[i] = ' ';
            }
            atLineStart = c == '\n';
            indenting |= atLineStart;
        }
        return count;
    }

    @Override
    public void close() throws IOException {
        text.close();
    }
}
