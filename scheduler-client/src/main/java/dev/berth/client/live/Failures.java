package dev.berth.client.live;

import com.google.common.base.Throwables;
import dev.berth.client.topics.Connection;
import dev.berth.schemas.registry.RegistryException;
import dev.berth.schemas.serde.BerthSerdes;
import java.util.Arrays;
import java.util.List;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.apache.kafka.common.errors.TimeoutException;

/** Puts the failures of Kafka's clients into words that a user can act on. */
final class Failures {
    private Failures() {}

    static UnavailableException of(Connection connection, Throwable failure) {
        String kafka = "Kafka at " + connection.bootstrapServers();
        for (Throwable cause : Throwables.getCausalChain(failure)) {
            if (cause instanceof RegistryException) {
                return new UnavailableException(sentence(cause), failure);
            } else if (cause instanceof AuthenticationException) {
                return new UnavailableException(
                        kafka + " and this client could not authenticate: " + sentence(cause)
                                + " Check the TLS and SASL settings in --command-config.",
                        failure);
            } else if (cause instanceof AuthorizationException) {
                return new UnavailableException(
                        kafka + " denied access: " + sentence(cause) + " Check this user's ACLs.", failure);
            } else if (cause instanceof TimeoutException) {
                return new UnavailableException(
                        kafka + " does not answer. Check that it is up, that its advertised addresses can be reached,"
                                + " and that --command-config has its TLS and SASL settings.",
                        failure);
            }
        }
        return new UnavailableException(
                kafka + " failed: " + sentence(Throwables.getRootCause(failure)) + " See the broker's log.", failure);
    }

    /** Whether trying again could help, as it does in an outage. */
    static boolean mayPass(RuntimeException failure) {
        return failure instanceof UnavailableException
                && Throwables.getCausalChain(failure).stream()
                        .noneMatch(cause -> cause instanceof AuthenticationException
                                || cause instanceof AuthorizationException
                                || cause instanceof RecordTooLargeException
                                || (cause instanceof RegistryException registry && !BerthSerdes.isRetriable(registry)));
    }

    /** A client that cannot even be made has a wrong setting. */
    static ConfigException ofSettings(RuntimeException failure) {
        List<Throwable> chain = Throwables.getCausalChain(failure);
        // The JAAS parser quotes the word that it stumbled on, which may be part of a password.
        if (chain.stream()
                .flatMap(cause -> Arrays.stream(cause.getStackTrace()))
                .anyMatch(frame -> frame.getClassName().endsWith(".JaasConfig"))) {
            return new ConfigException("sasl.jaas.config cannot be read. Write it as in:"
                    + " MODULE required username=\"NAME\" password=\"PASSWORD\";");
        }
        Throwable cause =
                chain.stream().filter(KafkaException.class::isInstance).reduce(failure, (outer, inner) -> inner);
        Throwable root = Throwables.getRootCause(failure);
        return new ConfigException(sentence(cause)
                + (sentence(cause).contains(String.valueOf(root.getMessage())) ? "" : " " + sentence(root))
                + " Check --bootstrap-server and --command-config.");
    }

    static String sentence(Throwable failure) {
        String message = failure.getMessage() == null
                ? failure.getClass().getSimpleName()
                : failure.getMessage().strip();
        return message.endsWith(".") ? message : message + ".";
    }
}
