package dev.berth.ingest.pacemaker.crm;

import com.google.common.base.Ascii;
import com.google.common.base.Enums;
import java.util.Optional;

/** The words that begin a statement. */
enum Command {
    NODE,
    PRIMITIVE,
    RSC_TEMPLATE,
    MONITOR,
    GROUP,
    CLONE,
    MS,
    MASTER,
    BUNDLE,
    LOCATION,
    COLOCATION,
    COLLOCATION,
    ORDER,
    RSC_TICKET,
    PROPERTY,
    RSC_DEFAULTS,
    OP_DEFAULTS,
    FENCING_TOPOLOGY,
    TAG,
    ALERT,
    ROLE,
    USER,
    ACL_TARGET,
    ACL_GROUP,
    XML;

    static Optional<Command> of(String word) {
        return Enums.getIfPresent(Command.class, Ascii.toUpperCase(word).replace('-', '_'))
                .toJavaUtil();
    }
}
