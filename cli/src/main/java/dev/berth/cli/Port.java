package dev.berth.cli;

import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads a port to listen on. */
final class Port implements ITypeConverter<Integer> {
    static final int HTTP = 8080;

    @Override
    public Integer convert(String text) {
        if (!text.matches("\\d{1,5}") || Integer.parseInt(text) > 65_535) {
            throw new TypeConversionException("a port is 1 to 65535, or 0 for a free one");
        }
        return Integer.valueOf(text);
    }
}
