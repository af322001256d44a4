package dev.querytab.app.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.querytab.app.auth.Secrets;
import dev.querytab.model.format.Json;
import dev.querytab.store.StoreException;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Carries a command to the server that holds the store, since only one process can. The server
 * leaves its address and a secret in the data directory, so only users who can read that directory
 * can send commands.
 */
@Singleton
public final class CommandRelay {
  /** A command as the shell gave it. */
  public record Command(
      List<String> arguments,
      String directory,
      Map<String, String> environment,
      boolean terminal) {}

  /** Runs a command on the server's store, and returns its exit code. */
  public interface Handler {
    int run(Command command, PrintWriter out, PrintWriter err);
  }

  /** The contents of server.json. */
  record Notice(long pid, String url, String secret) {}

  static final String PATH = "/internal/command";
  static final String SECRET_HEADER = "X-Querytab-Secret";
  static final String BINARY = "application/octet-stream";

  private static final String FILE_NAME = "server.json";

  private final Handler handler;
  private final String secret = UUID.randomUUID().toString();

  CommandRelay(Handler handler) {
    this.handler = handler;
  }

  void announce(Path directory, ListenAddress address) throws IOException {
    // A temporary file is made readable by its owner alone.
    Path written = Files.createTempFile(directory, "server", ".tmp");
    Files.writeString(
        written, Json.compact(new Notice(ProcessHandle.current().pid(), address.url(), secret)));
    Files.move(written, directory.resolve(FILE_NAME), StandardCopyOption.ATOMIC_MOVE);
  }

  static void withdraw(Path directory) throws IOException {
    Files.deleteIfExists(directory.resolve(FILE_NAME));
  }

  boolean accepts(@Nullable String offered) {
    return Secrets.match(offered, secret);
  }

  void receive(Command command, OutputStream reply) throws IOException {
    RelayedOutput output = new RelayedOutput(reply);
    output.end(handler.run(command, output.out(), output.err()));
  }

  /**
   * Prints the command's output as it comes, and returns its exit code. Empty if the process that
   * holds the store is not a running server.
   */
  public static OptionalInt send(
      Path directory, Command command, PrintWriter out, PrintWriter err) {
    Path file = directory.resolve(FILE_NAME);
    if (!Files.isReadable(file)) {
      return OptionalInt.empty();
    }
    try {
      Notice notice = Json.reader().readValue(file.toFile(), Notice.class);
      if (ProcessHandle.of(notice.pid()).isEmpty()) {
        return OptionalInt.empty();
      }
      return OptionalInt.of(printReply(post(notice, command), out, err));
    } catch (IOException e) {
      throw new StoreException(
          "A server holds the store in "
              + directory
              + ", and the command could not be run through it: "
              + e,
          e);
    }
  }

  /** Java's newer HTTP client takes longer to load than most commands take to run. */
  private static HttpURLConnection post(Notice notice, Command command) throws IOException {
    byte[] body = Json.compact(command).getBytes(UTF_8);
    HttpURLConnection connection =
        (HttpURLConnection) URI.create(notice.url() + PATH).toURL().openConnection(Proxy.NO_PROXY);
    connection.setRequestProperty(SECRET_HEADER, notice.secret());
    connection.setRequestProperty("Content-Type", BINARY);
    connection.setRequestProperty("Accept", BINARY);
    connection.setDoOutput(true);
    // In any other mode, it would send the command a second time if the connection broke.
    connection.setFixedLengthStreamingMode(body.length);
    try (OutputStream request = connection.getOutputStream()) {
      request.write(body);
    }
    return connection;
  }

  private static int printReply(HttpURLConnection connection, PrintWriter out, PrintWriter err) {
    try {
      if (connection.getResponseCode() != 200) {
        throw new StoreException(
            "The server that holds the store refused the command, with status "
                + connection.getResponseCode()
                + ". If it is an older Querytab, restart it.");
      }
      return RelayedOutput.print(connection.getInputStream(), out, err);
    } catch (IOException e) {
      throw new StoreException(
          "The server that was running this command stopped before it was done; its log may say why. Nothing was half-stored, but any output is incomplete. Run the command again.",
          e);
    } finally {
      connection.disconnect();
    }
  }
}
