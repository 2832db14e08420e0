package dev.berth.ingest.table;

import java.math.BigDecimal;

/**
 * A cell's number.
 *
 * @param suffix the letters after it, if any
 */
public record Figure(BigDecimal number, String suffix) {}
