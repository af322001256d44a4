package dev.querytab.bench;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.querytab.RunningServer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** Imports two overlapping files at once, into a store alone and through a server. */
final class Writers {
  private final Scene scene = new Scene("writers");
  private final Random random = new Random(1);
  private final List<String> files;
  private final Map<String, JsonNode> expected;

  private Writers() throws Exception {
    List<ObjectNode> jobs = scene.jobs(6_000);
    files =
        List.of(
            scene.export("earlier.jsonl", jobs.subList(0, 4_000)).toString(),
            scene.export("later.jsonl", jobs.subList(2_000, 6_000)).toString());
    Path calm = scene.newData();
    files.forEach(file -> scene.run(Map.of(), calm, "import", file));
    expected = scene.figures(calm);
  }

  static void run(int trials) throws Exception {
    Writers writers = new Writers();
    for (int trial = 0; trial < trials; trial++) {
      writers.alone();
      writers.throughServer();
    }
  }

  private void alone() throws Exception {
    Path data = scene.newData();
    List<String> refused = importAtOnce(data);
    assertThat(refused).hasSizeLessThan(2);
    refused.forEach(file -> scene.run(Map.of(), data, "import", file));
    assertThat(scene.figures(data)).isEqualTo(expected);
    System.out.printf("Alone: %d of 2 refused, and then the right figures%n", refused.size());
  }

  private void throughServer() throws Exception {
    Path data = scene.newData();
    try (RunningServer server = new Launcher(data).serve()) {
      assertThat(importAtOnce(data)).isEmpty();
      assertThat(server.get("/").statusCode()).isEqualTo(200);
      assertThat(scene.figures(data)).isEqualTo(expected);
    }
    System.out.println("Through a server: both stored, and the right figures");
  }

  /** Returns the files that were refused because the store was in use. */
  private List<String> importAtOnce(Path data) throws Exception {
    List<Process> imports = new ArrayList<>();
    for (String file : files) {
      imports.add(
          RunningServer.command(Map.of(), "import", "--data", data.toString(), file)
              .redirectErrorStream(true)
              .start());
      Thread.sleep(random.nextInt(500));
    }
    List<String> refused = new ArrayList<>();
    for (int index = 0; index < files.size(); index++) {
      Process process = imports.get(index);
      String said = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
      if (process.waitFor() != 0) {
        assertThat(said).contains("in use by another process");
        refused.add(files.get(index));
      }
    }
    return refused;
  }
}
