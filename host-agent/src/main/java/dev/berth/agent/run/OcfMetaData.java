package dev.berth.agent.run;

import com.google.common.collect.Comparators;
import java.io.ByteArrayInputStream;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;

/** The timeouts that a resource agent advises, by action. */
record OcfMetaData(Map<String, Duration> timeouts) {
    static final OcfMetaData NONE = new OcfMetaData(Map.of());

    private static final Pattern TIME = Pattern.compile("0*([1-9][0-9]{0,6}) *(ms|msec|s|sec|m|min|h|hr|d|)");

    /** Where an action is listed for several roles, the longest counts. Deeper monitors are never run. */
    static OcfMetaData parse(byte[] xml) throws XMLStreamException {
        XMLInputFactory factory = XMLInputFactory.newDefaultFactory();
        // Most name a DTD, which must not be fetched.
        factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
        factory.setProperty(XMLInputFactory.IS_SUPPORTING_EXTERNAL_ENTITIES, false);
        XMLStreamReader reader = factory.createXMLStreamReader(new ByteArrayInputStream(xml));
        Map<String, Duration> timeouts = new HashMap<>();
        while (reader.hasNext()) {
            if (reader.next() == XMLStreamConstants.START_ELEMENT
                    && reader.getLocalName().equals("action")
                    && attribute(reader, "depth").matches("0?")) {
                time(attribute(reader, "timeout"))
                        .ifPresent(time -> timeouts.merge(attribute(reader, "name"), time, Comparators::max));
            }
        }
        return new OcfMetaData(Map.copyOf(timeouts));
    }

    Optional<Duration> timeout(OcfVerb verb) {
        return Optional.ofNullable(timeouts.get(verb.word));
    }

    private static String attribute(XMLStreamReader reader, String name) {
        return Objects.requireNonNullElse(reader.getAttributeValue(null, name), "")
                .strip();
    }

    private static Optional<Duration> time(String text) {
        Matcher parts = TIME.matcher(text.toLowerCase(Locale.ROOT));
        if (!parts.matches()) {
            return Optional.empty();
        }
        ChronoUnit unit = switch (parts.group(2)) {
            case "ms", "msec" -> ChronoUnit.MILLIS;
            case "m", "min" -> ChronoUnit.MINUTES;
            case "h", "hr" -> ChronoUnit.HOURS;
            case "d" -> ChronoUnit.DAYS;
            default -> ChronoUnit.SECONDS;
        };
        return Optional.of(Duration.of(Long.parseLong(parts.group(1)), unit));
    }
}
