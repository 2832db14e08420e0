package dev.berth.ingest.pacemaker;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import javax.xml.parsers.DocumentBuilderFactory;
import org.w3c.dom.Element;
import org.w3c.dom.NodeList;

/** Pacemaker's own scheduler, run on a file in this folder. */
record CrmSimulate(Path folder) {
    static Optional<Path> program() {
        return Splitter.on(File.pathSeparator)
                .splitToStream(System.getenv().getOrDefault("PATH", "") + File.pathSeparator + "/usr/sbin")
                .map(directory -> Path.of(directory, "crm_simulate"))
                .filter(Files::isExecutable)
                .findFirst();
    }

    /** The state after one transition. Empty if Pacemaker cannot finish it, as when its actions wait for each other. */
    Optional<Placement> run(String cib) throws Exception {
        Path input = Files.writeString(folder.resolve("cib.xml"), cib, UTF_8);
        Path output = folder.resolve("result.xml");
        ProcessBuilder command = new ProcessBuilder(
                        program().orElseThrow().toString(), "--simulate", "--xml-file=" + input, "--output-as=xml")
                .redirectOutput(output.toFile())
                .redirectError(ProcessBuilder.Redirect.DISCARD);
        command.environment().put("TMPDIR", folder.toString());
        Process process = command.start();
        try {
            assertThat(process.waitFor(1, TimeUnit.MINUTES)).as(cib).isTrue();
        } finally {
            process.destroyForcibly();
        }
        return process.exitValue() == 0 ? Optional.of(read(output)) : Optional.empty();
    }

    private static Placement read(Path output) throws Exception {
        Element result = DocumentBuilderFactory.newDefaultInstance()
                .newDocumentBuilder()
                .parse(output.toFile())
                .getDocumentElement();
        Map<String, List<String>> after = new HashMap<>();
        Map<String, List<String>> promoted = new HashMap<>();
        for (Element resource : within(within(result, "revised_cluster_status").get(0), "resource")) {
            String id = resource.getAttribute("id").replaceFirst(":\\d+$", "");
            List<String> nodes = within(resource, "node").stream()
                    .map(node -> node.getAttribute("name"))
                    .toList();
            after.computeIfAbsent(id, key -> new ArrayList<>()).addAll(nodes);
            if (resource.getAttribute("role").equals("Promoted")) {
                promoted.computeIfAbsent(id, key -> new ArrayList<>()).addAll(nodes);
            }
        }
        return new Placement(after, promoted);
    }

    private static List<Element> within(Element parent, String tag) {
        NodeList found = parent.getElementsByTagName(tag);
        List<Element> elements = new ArrayList<>();
        for (int i = 0; i < found.getLength(); i++) {
            elements.add((Element) found.item(i));
        }
        return elements;
    }
}
