package dev.berth.ingest.pacemaker.crm;

import java.util.List;
import java.util.regex.Pattern;

/** Recognises what people give in place of the configuration, so that the refusal can say what it is. */
final class OtherText {
    private record Kind(Pattern sign, String cause) {
        Kind(String sign, String cause) {
            this(Pattern.compile(sign), cause);
        }
    }

    private static final String STATUS =
            "this is a cluster's status, as crm status, crm_mon or pcs status print it, and not its configuration. ";
    private static final List<Kind> KINDS = List.of(
            new Kind(
                    "(?:\\* )?(?:Cluster Summary:|Cluster name:|Stack:|Current DC:|Last updated:|Node List:|Online: +\\[|OFFLINE: +\\["
                            + "|Full [Ll]ist of [Rr]esources:|Active [Rr]esources:|Current cluster status:|(?:Clone|Master/Slave) Set:"
                            + "|Resource Group:|Node \\S+(?: \\(\\S+\\))?: (?:standby|online|OFFLINE|UNCLEAN|maintenance|pending)"
                            + "|[\\w.-]+\\s+\\((?:ocf|stonith|lsb|systemd):\\S+\\):\\s)",
                    STATUS + CrmText.ADVICE),
            new Kind(
                    "Cluster Name:|(?:Corosync|Pacemaker) Nodes:|Resource: \\S+ \\(class=|(?:Location|Ordering|Colocation) Constraints:|Cluster Properties:",
                    "this is the output of pcs, which is not read. Give that of pcs cluster cib."),
            new Kind(
                    "(?:sudo +)?pcs +(?:-f|resource|constraint|property|stonith|cluster)\\b",
                    "this is a pcs command, which is not read. Give the output of pcs cluster cib."),
            new Kind(
                    "(?:sudo +)?crm +(?:-\\S+ +){0,5}conf",
                    "this is a shell script that calls crm, and scripts are not run. " + CrmText.ADVICE),
            new Kind(
                    "(?:totem|nodelist|quorum) *\\{",
                    "this is corosync.conf, which has no resources. " + CrmText.ADVICE),
            new Kind(
                    "<\\?xml|<cib[ >]", "XML begins here, after other text or inside a quotation. Give the XML alone."),
            new Kind(
                    "Content-Transfer-Encoding: *(?:quoted-printable|base64)|[^=]*=3D(?:\"|[^=]*=3D)",
                    "this is a mail in its transfer encoding, where = is written =3D or the like. Save it as text from a mail program."));

    private OtherText() {}

    static void refuse(PastedLine line) {
        for (Kind kind : KINDS) {
            if (kind.sign().matcher(line.text()).lookingAt()) {
                throw line.error(kind.cause());
            }
        }
    }
}
