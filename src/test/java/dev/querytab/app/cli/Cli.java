package dev.querytab.app.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.querytab.Fixtures;
import dev.querytab.store.EmptyStore;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Runs commands in this process, in a directory of their own. */
public final class Cli {
  public record Result(int status, String out, String err) {
    public JsonNode json() {
      assertThat(status).as(err).isZero();
      return Fixtures.json(out);
    }
  }

  private final Path directory;
  private final Map<String, String> environment = new HashMap<>();
  private Clock clock = Clock.systemUTC();
  private int files;

  public Cli(Path directory) {
    this.directory = directory;
    environment.put("HOME", directory.toString());
  }

  public Path data() {
    return directory.resolve(".querytab");
  }

  public Cli env(String name, String value) {
    environment.put(name, value);
    return this;
  }

  public Cli at(Instant now) {
    clock = Clock.fixed(now, ZoneOffset.UTC);
    return this;
  }

  public Cli config(String yaml) {
    return env("QUERYTAB_CONFIG", write("config.yaml", yaml));
  }

  public Result run(String... arguments) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    int status =
        QuerytabCommand.run(
            new Invocation(
                List.of(arguments),
                directory,
                environment,
                new PrintWriter(out, true),
                new PrintWriter(err, true),
                false,
                clock),
            null);
    return new Result(status, out.toString(), err.toString());
  }

  public JsonNode json(String... arguments) {
    return run(Stream.concat(Stream.of(arguments), Stream.of("--format", "json"))
            .toArray(String[]::new))
        .json();
  }

  public JsonNode total(String... options) {
    return json(Stream.concat(Stream.of("spend"), Stream.of(options)).toArray(String[]::new))
        .get("total");
  }

  /** Each row's cost by its key, both as text. */
  public Map<String, String> costs(String dimension, String... options) {
    Map<String, String> costs = new LinkedHashMap<>();
    json(Stream.concat(Stream.of("spend", "--by", dimension), Stream.of(options))
            .toArray(String[]::new))
        .get("rows")
        .forEach(row -> costs.put(row.get("key").asText(), row.get("cost").asText()));
    return costs;
  }

  public String write(String name, String text) {
    try {
      Files.writeString(directory.resolve(name), text);
      return name;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public String ndjson(Object... rows) {
    return write(
        "export-" + ++files + ".jsonl",
        Stream.of(rows).map(Object::toString).collect(Collectors.joining("\n")));
  }

  public Result load(Object... rows) {
    EmptyStore.copyTo(data());
    Result result = run("import", ndjson(rows));
    assertThat(result.status()).as(result.err()).isZero();
    return result;
  }
}
