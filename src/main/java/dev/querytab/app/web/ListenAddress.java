package dev.querytab.app.web;

import com.google.common.net.InetAddresses;
import dev.querytab.app.auth.ServerStartException;
import dev.querytab.model.input.InputException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;

/** Where the server listens. With no sign-in, that can only be this machine. */
public record ListenAddress(String host, int port) {
  /** Checks that the port is free now, so that the user gets a sentence and not a stack trace. */
  public static ListenAddress claim(String host, int port, boolean signIn) {
    if (!signIn && !isLoopback(host)) {
      throw new InputException(
          "Refusing to listen on "
              + host
              + ": there is no sign-in, so anyone who could reach it would see your queries. Use 127.0.0.1, or serve with sign-in (docs/sign-in.md).");
    }
    if (!isLoopback(host) && !InetAddresses.isInetAddress(host)) {
      throw new InputException(
          host + " is not an IP address. 0.0.0.0 stands for all of this machine's.");
    }
    if (port < 0 || port > 65_535) {
      throw new InputException(port + " is not a port (0 to 65535)");
    }
    try (ServerSocket socket =
        new ServerSocket(
            port,
            1,
            host.equalsIgnoreCase("localhost")
                ? InetAddress.getLoopbackAddress()
                : InetAddresses.forString(host))) {
      return new ListenAddress(
          InetAddresses.toAddrString(socket.getInetAddress()), socket.getLocalPort());
    } catch (IOException e) {
      throw new ServerStartException(
          "Cannot listen on port "
              + port
              + " ("
              + e.getMessage()
              + "). Choose another with --port.",
          e);
    }
  }

  /** Resolves no name, since DNS rebinding works by pointing a name at loopback. */
  static boolean isLoopback(String host) {
    return host.equalsIgnoreCase("localhost")
        || (InetAddresses.isInetAddress(host) && InetAddresses.forString(host).isLoopbackAddress());
  }

  /** The URL by which this machine reaches the server. */
  public String url() {
    String own = InetAddresses.forString(host).isAnyLocalAddress() ? "127.0.0.1" : host;
    return "http://" + (own.contains(":") ? "[" + own + "]" : own) + ":" + port;
  }
}
