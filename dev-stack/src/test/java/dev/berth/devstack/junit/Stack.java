package dev.berth.devstack.junit;

/** A running broker and registry. */
interface Stack extends AutoCloseable {
    String bootstrapServers();

    String registryUrl();

    @Override
    void close();
}
