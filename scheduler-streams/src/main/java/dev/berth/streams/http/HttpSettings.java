package dev.berth.streams.http;

import com.google.common.net.HostAndPort;
import java.net.InetAddress;
import java.net.UnknownHostException;
import org.apache.kafka.common.config.ConfigException;
import org.jspecify.annotations.Nullable;

/**
 * Where a scheduler listens for HTTP. A setting that cannot work, or is not safe, is a {@link ConfigException}.
 *
 * @param port 0 takes a free one
 * @param token what callers must present; without one, the host must be a loopback address
 */
public record HttpSettings(String host, int port, @Nullable String token) {
    public static final String LOOPBACK = "127.0.0.1";

    private static final int SHORTEST_TOKEN = 16;
    private static final int LONGEST_TOKEN = 1024;

    public HttpSettings {
        if (token != null && !token.matches("[!-~]{" + SHORTEST_TOKEN + "," + LONGEST_TOKEN + "}")) {
            throw new ConfigException("The HTTP token must be " + SHORTEST_TOKEN + " to " + LONGEST_TOKEN
                    + " ASCII characters, with no spaces. Make one with: openssl rand -hex 32");
        }
        if (host.isBlank()) {
            throw new ConfigException("--http-host is empty. Give an address, such as " + LOOPBACK + ".");
        }
        if (!resolve(host).isLoopbackAddress() && token == null) {
            throw new ConfigException("Other machines could reach --http-host " + host
                    + ", so it needs a token. Set --http-token-file or BERTH_HTTP_TOKEN.");
        }
    }

    public static HttpSettings onLoopback(int port) {
        return new HttpSettings(LOOPBACK, port, null);
    }

    /** The host and port at which others find it. For a wildcard, that is this machine's own address. */
    String address(int boundPort) {
        return HostAndPort.fromParts(resolve(host).isAnyLocalAddress() ? thisMachine() : host, boundPort)
                .toString();
    }

    /** Leaves the token out. */
    @Override
    public String toString() {
        return "HTTP on " + host + ":" + port;
    }

    private static String thisMachine() {
        try {
            InetAddress local = InetAddress.getLocalHost();
            // Debian maps a machine's own name to 127.0.1.1.
            return local.isLoopbackAddress() ? local.getHostName() : local.getHostAddress();
        } catch (UnknownHostException e) {
            throw new ConfigException("This machine's name has no address. Give the address as --http-host.");
        }
    }

    private static InetAddress resolve(String host) {
        try {
            return InetAddress.getByName(host);
        } catch (UnknownHostException e) {
            throw new ConfigException("--http-host " + host + " has no address. Give one of this machine's.");
        }
    }
}
