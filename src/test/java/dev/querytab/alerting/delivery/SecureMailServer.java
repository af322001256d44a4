package dev.querytab.alerting.delivery;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;

/** A mail server on loopback that wants TLS and a password. GreenMail has no STARTTLS. */
final class SecureMailServer implements AutoCloseable {
  static final String PASSWORD = "plum-kettle";

  final List<String> messages = new CopyOnWriteArrayList<>();
  final List<String> saidInTheClear = new CopyOnWriteArrayList<>();

  private final ServerSocket listener = new ServerSocket(0, 5, InetAddress.getLoopbackAddress());
  private final SSLContext tls;

  SecureMailServer(SSLContext tls, boolean implicit) throws IOException {
    this.tls = tls;
    Thread thread = new Thread(() -> serve(implicit));
    thread.setDaemon(true);
    thread.start();
  }

  int port() {
    return listener.getLocalPort();
  }

  private void serve(boolean implicit) {
    while (!listener.isClosed()) {
      try (Socket plain = listener.accept()) {
        Socket socket = implicit ? secure(plain) : plain;
        reply(socket, "220 ready");
        converse(socket);
      } catch (IOException expected) {
        // A client that distrusts the certificate hangs up.
      }
    }
  }

  private void converse(Socket socket) throws IOException {
    boolean secure = socket instanceof SSLSocket;
    boolean signedIn = false;
    BufferedReader in = new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8));
    for (String line = in.readLine(); line != null; line = in.readLine()) {
      String verb = line.replaceFirst(" .*", "").toUpperCase(Locale.ROOT);
      if (!secure) {
        saidInTheClear.add(verb);
      }
      switch (verb) {
        case "EHLO" ->
            reply(
                socket,
                secure
                    ? "250-hello\r\n250 AUTH PLAIN"
                    : "250-hello\r\n250-AUTH PLAIN\r\n250 STARTTLS");
        case "STARTTLS" -> {
          reply(socket, "220 go ahead");
          converse(secure(socket));
          return;
        }
        case "AUTH" -> {
          signedIn =
              line.endsWith(
                  " " + Base64.getEncoder().encodeToString(("\0tab\0" + PASSWORD).getBytes(UTF_8)));
          reply(socket, signedIn ? "235 welcome" : "535 wrong password");
        }
        case "MAIL", "RCPT" -> reply(socket, signedIn ? "250 ok" : "530 sign in first");
        case "DATA" -> {
          reply(socket, "354 go ahead");
          messages.add(
              in.lines().takeWhile(text -> !text.equals(".")).collect(Collectors.joining("\n")));
          reply(socket, "250 accepted");
        }
        case "QUIT" -> {
          reply(socket, "221 bye");
          return;
        }
        default -> reply(socket, "250 ok");
      }
    }
  }

  private Socket secure(Socket plain) throws IOException {
    return tls.getSocketFactory().createSocket(plain, null, true);
  }

  private static void reply(Socket socket, String text) throws IOException {
    socket.getOutputStream().write((text + "\r\n").getBytes(UTF_8));
  }

  @Override
  public void close() throws IOException {
    listener.close();
  }
}
