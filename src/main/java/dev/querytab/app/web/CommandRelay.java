package dev.querytab.app.web;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.StreamReadConstraints;
import dev.querytab.app.auth.Secrets;
import dev.querytab.model.format.Json;
import dev.querytab.store.StoreException;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;
import java.util.Optional;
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
      List<String> arguments, String directory, Map<String, String> environment) {}

  /** A command's exit code and output. */
  public record Outcome(int status, String out, String err) {}

  /** Runs a command on the server's store. */
  public interface Handler {
    Outcome run(Command command);
  }

  /** The contents of server.json. */
  record Notice(long pid, String url, String secret) {}

  static final String PATH = "/internal/command";
  static final String SECRET_HEADER = "X-Querytab-Secret";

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

  /** Empty if the secret is wrong. */
  Optional<String> receive(@Nullable String offered, String command) throws IOException {
    return accepts(offered)
        ? Optional.of(Json.compact(handler.run(Json.reader().readValue(command, Command.class))))
        : Optional.empty();
  }

  /** Empty if the process that holds the store is not a running server. */
  public static Optional<Outcome> send(Path directory, Command command) {
    Path file = directory.resolve(FILE_NAME);
    if (!Files.isReadable(file)) {
      return Optional.empty();
    }
    try {
      Notice notice = Json.reader().readValue(file.toFile(), Notice.class);
      if (ProcessHandle.of(notice.pid()).isEmpty()) {
        return Optional.empty();
      }
      HttpRequest request =
          HttpRequest.newBuilder(URI.create(notice.url() + PATH))
              .header(SECRET_HEADER, notice.secret())
              .POST(HttpRequest.BodyPublishers.ofString(Json.compact(command)))
              .build();
      HttpClient client =
          HttpClient.newBuilder()
              .version(HttpClient.Version.HTTP_1_1)
              .proxy(HttpClient.Builder.NO_PROXY)
              .build();
      HttpResponse<InputStream> response =
          client.send(request, HttpResponse.BodyHandlers.ofInputStream());
      if (response.statusCode() != 200) {
        throw new IOException("it answered " + response.statusCode());
      }
      // A result can be longer than Jackson's usual limit on a string.
      JsonFactory unlimited =
          JsonFactory.builder()
              .streamReadConstraints(
                  StreamReadConstraints.builder().maxStringLength(Integer.MAX_VALUE).build())
              .build();
      return Optional.of(Json.reader().with(unlimited).readValue(response.body(), Outcome.class));
    } catch (IOException | InterruptedException e) {
      throw new StoreException(
          "A server holds the store in "
              + directory
              + ", and the command could not be run through it: "
              + e,
          e);
    }
  }
}
