package dev.querytab.app.cli;

import com.google.common.base.Splitter;
import dev.querytab.app.web.ListenAddress;
import dev.querytab.app.web.ServerLauncher;
import dev.querytab.store.PrivateDirectory;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.io.Writer;
import java.net.ConnectException;
import java.net.Proxy;
import java.net.URI;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import picocli.CommandLine.Command;

/**
 * Runs the usual commands and the server on one made-up job, in a temporary directory. The launcher
 * has Java archive the classes that this loads, so that later commands start sooner.
 */
@Command(name = "rehearse", hidden = true)
final class RehearseCommand extends Subcommand {
  private static final String SQL = "SELECT * FROM shop.orders WHERE DATE(placed) = CURRENT_DATE()";

  private static final String JOB =
      """
      {"project_id": "shop", "job_id": "a", "user_email": "ana@example.com", "job_type": "QUERY", \
      "statement_type": "SELECT", "state": "DONE", "creation_time": "%1$s", "end_time": "%1$s", \
      "total_bytes_billed": 10485760, "query": "%2$s"}
      """;

  private static final List<String> COMMANDS =
      List.of(
          "import jobs.ndjson --location us",
          "spend",
          "spend --by fingerprint --format json",
          "explain --format csv",
          "storage",
          "findings",
          "check query.sql --offline");

  @Override
  public Integer call() throws IOException, InterruptedException {
    Path parent = Path.of(System.getProperty("java.io.tmpdir"));
    try (PrivateDirectory temporary = new PrivateDirectory(parent)) {
      Path home = temporary.path();
      Files.writeString(home.resolve("query.sql"), SQL);
      Files.writeString(
          home.resolve("jobs.ndjson"), JOB.formatted(invocation().clock().instant(), SQL));
      return COMMANDS.stream().allMatch(command -> run(command, home) == OK) ? serve(home) : FAILED;
    }
  }

  private int serve(Path home) throws IOException, InterruptedException {
    ListenAddress address = ListenAddress.claim("127.0.0.1", 0, false);
    CompletableFuture<Integer> server =
        CompletableFuture.supplyAsync(
            () -> run("serve --port " + address.port(), home), task -> new Thread(task).start());
    URL overview = URI.create(address.url() + "/").toURL();
    while (!server.isDone()) {
      try (InputStream page = overview.openConnection(Proxy.NO_PROXY).getInputStream()) {
        page.transferTo(OutputStream.nullOutputStream());
        ServerLauncher.stop();
        break;
      } catch (ConnectException notListeningYet) {
        Thread.sleep(100);
      }
    }
    return server.join();
  }

  private int run(String command, Path home) {
    return QuerytabCommand.run(
        new Invocation(
            Splitter.on(' ').splitToList(command),
            home,
            Map.of("HOME", home.toString()),
            new PrintWriter(Writer.nullWriter()),
            invocation().err(),
            false,
            invocation().clock()),
        null);
  }
}
