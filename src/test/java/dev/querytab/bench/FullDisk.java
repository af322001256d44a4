package dev.querytab.bench;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.querytab.RunningServer;
import dev.querytab.app.cli.Cli;
import dev.querytab.ingest.collect.StandIn;
import dev.querytab.store.Store;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Runs out of room on a small disk of its own, at several points of a write. */
final class FullDisk {
  /** Enough for the import, and for the backup. */
  private static final int AMPLE_KIB = 32 * 1024;

  private final Scene scene = new Scene("full-disk");
  private final Path disk = Files.createDirectories(scene.path("disk"));
  private final Path data = disk.resolve("data");
  private final Path ballast = disk.resolve("ballast");
  private final Path start = scene.newData();
  private final String file;
  private final Map<String, JsonNode> before;
  private final Map<String, JsonNode> after;

  private FullDisk() throws Exception {
    assertThat(
            new ProcessBuilder("mount", "-t", "tmpfs", "-o", "size=96m", "small", disk.toString())
                .inheritIO()
                .start()
                .waitFor())
        .isZero();
    List<ObjectNode> jobs = scene.jobs(6_000);
    scene.run(
        Map.of(),
        start,
        "import",
        scene.export("earlier.jsonl", jobs.subList(0, 4_000)).toString());
    file = scene.export("later.jsonl", jobs.subList(4_000, 6_000)).toString();
    before = scene.figures(start);
    Path calm = scene.copyOf(start);
    scene.run(Map.of(), calm, "import", file);
    after = scene.figures(calm);
  }

  /** The room that is left goes from none to ample, in steps that grow. */
  static void run(int trials) throws Exception {
    FullDisk test = new FullDisk();
    for (int trial = 0; trial < trials; trial++) {
      int free = (int) (AMPLE_KIB * Math.pow(trial / Math.max(1.0, trials - 1), 3));
      test.reset();
      test.fillBut(free);
      test.importing("Import with " + free + " KiB free");
      test.backingUp(free);
    }
    test.collecting();
    test.starting();
    for (int free : List.of(0, 2048)) {
      test.reset();
      try (RunningServer server =
          RunningServer.start(Map.of(), "serve", "--data", test.data.toString())) {
        test.fillBut(free);
        test.importing("Import through a server with " + free + " KiB free");
        assertThat(server.get("/healthz").statusCode()).isEqualTo(200);
        assertThat(server.get("/").statusCode()).isEqualTo(200);
      }
    }
  }

  private void reset() throws IOException {
    Scene.remove(data);
    Files.copy(
        start.resolve("querytab.duckdb"), Files.createDirectories(data).resolve("querytab.duckdb"));
  }

  private void fillBut(int kib) throws IOException {
    Files.write(ballast, new byte[(int) Files.getFileStore(disk).getUsableSpace() - kib * 1024]);
  }

  private void importing(String trial) throws IOException {
    Cli.Result result = scene.cli(data).run("import", file);
    Map<String, JsonNode> whileFull = scene.figures(data);
    Files.delete(ballast);
    assertThat(whileFull).as(trial).isEqualTo(result.status() == 0 ? after : before);
    assertThat(scene.figures(data)).as(trial).isEqualTo(whileFull);
    scene.run(Map.of(), data, "import", file);
    assertThat(scene.figures(data)).as(trial).isEqualTo(after);
    report(trial, result);
  }

  private void backingUp(int free) throws IOException {
    reset();
    fillBut(free);
    Path backup = disk.resolve("backup");
    Cli.Result result = scene.cli(data).run("backup", "--out", backup.toString());
    Files.delete(ballast);
    if (result.status() == 0) {
      Path restored = scene.newData();
      scene.run(Map.of(), restored, "restore", backup.toString());
      assertThat(scene.figures(restored)).isEqualTo(before);
      Files.delete(backup);
    }
    assertThat(disk.toFile().list()).containsExactly("data");
    assertThat(scene.figures(data)).isEqualTo(before);
    report("Backup with " + free + " KiB free", result);
  }

  private void starting() throws Exception {
    reset();
    fillBut(0);
    Process server =
        RunningServer.command(Map.of(), "serve", "--port", "0", "--data", data.toString())
            .redirectErrorStream(true)
            .start();
    String said = new String(server.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    assertThat(server.waitFor()).isEqualTo(1);
    Files.delete(ballast);
    assertThat(scene.figures(data)).isEqualTo(before);
    report("Starting a server", new Cli.Result(1, "", said));
  }

  private void collecting() throws Exception {
    try (StandIn bigQuery = scene.bigQuery(1_000)) {
      Path calm = scene.newData();
      scene.run(Scene.collecting(bigQuery), calm, "collect");
      Scene.remove(data);
      Store.open(data).close();
      fillBut(1024);
      Cli cli = scene.cli(data);
      Scene.collecting(bigQuery).forEach(cli::env);
      Cli.Result result = cli.run("collect");
      assertThat(result.status()).isEqualTo(1);
      assertThat(result.err())
          .as("it reads no slice after one that it cannot store")
          .doesNotContain("slice 26 of");
      Files.delete(ballast);
      scene.run(Scene.collecting(bigQuery), data, "collect");
      assertThat(scene.figures(data)).isEqualTo(scene.figures(calm));
      report("Collection", result);
    }
  }

  private static void report(String trial, Cli.Result result) {
    if (result.status() != 0) {
      assertThat(result.err()).as(trial).contains("disk is full").doesNotContain("\tat ");
    }
    System.out.printf(
        "%s: %s, and the right figures%n",
        trial, result.status() == 0 ? "stored" : "refused with a message");
  }
}
