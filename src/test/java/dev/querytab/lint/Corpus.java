package dev.querytab.lint;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import dev.querytab.catalog.TableLayout;
import dev.querytab.sql.QueryReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Runs the rules over the .sql files under a directory, as written and masked. Arguments: the
 * directory, and optionally a seed, with which it also draws 100 remarks to read. A layouts.txt in
 * the directory may give, a line each, a table, its partition column and its clustering columns,
 * with spaces between.
 */
public final class Corpus {
  private static final Pattern TEMPLATE = Pattern.compile("\\{\\{|\\{%|\\{#|\\{[A-Za-z_]\\w*}");
  private static final int DRAWN = 100;
  private static final int ORDINARY_LENGTH = 4000;
  private static final int TIMED = 50_000;

  private Corpus() {}

  public static void main(String[] args) throws IOException {
    List<Path> files;
    try (Stream<Path> all = Files.walk(Path.of(args[0]))) {
      files = all.filter(file -> file.toString().endsWith(".sql")).sorted().toList();
    }
    Layouts layouts = layouts(Path.of(args[0], "layouts.txt"));
    List<String> ordinary = new ArrayList<>();
    Map<String, Integer> counts = new TreeMap<>();
    List<String> remarks = new ArrayList<>();
    long slowest = 0;
    for (Path file : files) {
      String sql = new String(Files.readAllBytes(file), UTF_8);
      long start = System.nanoTime();
      Review review = Review.of(sql);
      List<Remark> found = review.remarks(layouts);
      counts.merge("scans", review.scans().size(), Integer::sum);
      counts.merge("aggregations", review.aggregation() == null ? 0 : 1, Integer::sum);
      slowest = Math.max(slowest, System.nanoTime() - start);
      if (TEMPLATE.matcher(sql).find()) {
        counts.merge("files templated", 1, Integer::sum);
        continue;
      }
      counts.merge("files untemplated", 1, Integer::sum);
      if (sql.length() < ORDINARY_LENGTH) {
        ordinary.add(sql);
      }
      Review masked = Review.of(new QueryReader(false).read(sql).keptText().get());
      counts.merge("parsed as written", parsed(file, review), Integer::sum);
      counts.merge("parsed masked", parsed(file, masked), Integer::sum);
      counts.merge("remarks masked", masked.remarks(layouts).size(), Integer::sum);
      for (Remark remark : found) {
        counts.merge("rule " + remark.rule().id(), 1, Integer::sum);
        remarks.add(
            file + ":" + remark.line() + ": " + remark.rule().id() + ": " + remark.message());
      }
    }
    counts.forEach((name, count) -> System.out.println(name + ": " + count));
    System.out.println(
        "remarks: " + remarks.size() + ", slowest file: " + slowest / 1_000_000 + " ms");
    time(ordinary, layouts);
    if (args.length > 1) {
      Collections.shuffle(remarks, new Random(Long.parseLong(args[1])));
      remarks.stream().limit(DRAWN).sorted().forEach(System.out::println);
    }
  }

  private static Layouts layouts(Path file) throws IOException {
    Map<String, TableLayout> layouts = new HashMap<>();
    for (String line : Files.exists(file) ? Files.readAllLines(file) : List.<String>of()) {
      List<String> words = Splitter.on(' ').splitToList(line);
      layouts.put(
          words.get(0), new TableLayout(List.of(), words.get(1), words.subList(2, words.size())));
    }
    return layouts::get;
  }

  private static void time(List<String> queries, Layouts layouts) {
    long start = System.nanoTime();
    long characters = 0;
    int remarks = 0;
    for (String sql : Iterables.limit(Iterables.cycle(queries), TIMED)) {
      characters += sql.length();
      remarks += Review.of(sql).remarks(layouts).size();
    }
    System.out.printf(
        "%d reviews, %d characters each, %d remarks: %d ms%n",
        TIMED, characters / TIMED, remarks, (System.nanoTime() - start) / 1_000_000);
  }

  private static int parsed(Path file, Review review) {
    Review.Problem problem = review.problem();
    if (problem != null) {
      System.out.println(file + ":" + problem.line() + ": " + problem.message());
    }
    return problem == null ? 1 : 0;
  }
}
