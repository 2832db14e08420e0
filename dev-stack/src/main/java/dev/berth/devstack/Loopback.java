package dev.berth.devstack;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;

/** The only address that the development stack listens on. */
public final class Loopback {
    public static final String HOST = "127.0.0.1";

    private Loopback() {}

    static InetSocketAddress address(String service, int port) throws IOException {
        if (port < 0 || port > 65_535) {
            throw new DevStackException(
                    "The " + service + " cannot use port " + port + ". Choose 1 to 65535, or 0 for a free one.", null);
        }
        return new InetSocketAddress(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), port);
    }

    /** Binds the port for a moment and returns it, or a free one for 0. */
    public static int probe(String service, int port) {
        try (ServerSocket socket = new ServerSocket()) {
            socket.bind(address(service, port));
            return socket.getLocalPort();
        } catch (IOException e) {
            throw cannotListen(service, port, e);
        }
    }

    static DevStackException cannotListen(String service, int port, IOException cause) {
        // Java has one exception for a taken port and a privileged one.
        if (port < 1024 && !String.valueOf(cause.getMessage()).contains("in use")) {
            return new DevStackException(
                    "The %s cannot listen on port %s: %s. Choose a port above 1023."
                            .formatted(service, port, cause.getMessage()),
                    cause);
        }
        return new DevStackException.PortInUse(service, port, cause);
    }
}
