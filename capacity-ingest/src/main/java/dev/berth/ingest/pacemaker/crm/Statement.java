package dev.berth.ingest.pacemaker.crm;

import java.util.List;

/** The lines of one command. */
record Statement(Command command, List<Part> parts) {
    /** {@code wrapped} if no backslash leads to it, so that only its words say that it belongs here. */
    record Part(PastedLine line, boolean wrapped) {
        /** Without the backslash at its end. */
        String text() {
            return line.isContinued() ? line.text().substring(0, line.text().length() - 1) : line.text();
        }
    }

    PastedLine first() {
        return parts.get(0).line();
    }

    PastedLine last() {
        return parts.get(parts.size() - 1).line();
    }
}
