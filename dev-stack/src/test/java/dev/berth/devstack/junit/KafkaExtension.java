package dev.berth.devstack.junit;

import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ExtensionContext.Namespace;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.support.TypeBasedParameterResolver;

/**
 * Supplies {@link TestKafka} parameters. One broker and one registry start on first use and serve every test in the
 * JVM. A test shares its topic prefix with its {@code @BeforeEach} and {@code @AfterEach} methods and nothing else.
 */
public final class KafkaExtension extends TypeBasedParameterResolver<TestKafka> {
    private static final Namespace NAMESPACE = Namespace.create(KafkaExtension.class);
    private static final AtomicInteger PREFIXES = new AtomicInteger();

    @Override
    public TestKafka resolveParameter(ParameterContext parameter, ExtensionContext context) {
        Stack stack =
                context.getRoot().getStore(NAMESPACE).getOrComputeIfAbsent(Stack.class, key -> start(), Stack.class);
        // A store falls back on its parent's, so the key must be this context's own.
        return context.getStore(NAMESPACE)
                .getOrComputeIfAbsent(
                        context.getUniqueId(),
                        key -> new TestKafka(
                                stack.bootstrapServers(),
                                stack.registryUrl(),
                                "test" + PREFIXES.incrementAndGet() + "."),
                        TestKafka.class);
    }

    private static Stack start() {
        return Boolean.getBoolean("berth.test.docker") ? ContainerStack.start() : EmbeddedStack.start();
    }
}
