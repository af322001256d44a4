package dev.querytab.bench;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * A large company's jobs in some span of time, as docs/verification.md describes them. Estates with
 * different seeds share their recurring queries, and no job.
 */
record Estate(long seed, int jobs, int tables, Instant from, Instant until) {
  static final int DAYS = 90;
  static final int PROJECTS = 300;
  static final String RESERVATION = "firm-admin:US.shared";

  private static final int ROWS_PER_WRITE = 2000;

  static Estate endingAt(Instant until, int jobs) {
    return endingAt(until, jobs, Math.max(1000, jobs / 10 * 3));
  }

  static Estate endingAt(Instant until, int jobs, int tables) {
    return new Estate(1, jobs, tables, until.minus(Duration.ofDays(DAYS)), until);
  }

  /** Other jobs of the same company, at the same rate. */
  Estate more(long otherSeed, Duration span, Instant end) {
    long count = jobs * span.toSeconds() / Duration.between(from, until).toSeconds();
    return new Estate(otherSeed, (int) Math.max(4, count), tables, end.minus(span), end);
  }

  /** Jobs come in fours, so that each can be made alone, even if the four are one script. */
  ObjectNode row(int index) {
    int first = index / 4 * 4;
    long span = ChronoUnit.MILLIS.between(from, until) - EstateJob.LONGEST.toMillis();
    Instant at = from.plusMillis((long) ((double) span * first / jobs));
    SplittableRandom four = new SplittableRandom(~(seed << 32 | first));
    EstateJob job = new EstateJob(new SplittableRandom(seed << 32 | index), tables, at);
    return four.nextInt(100) < 12 ? job.inScript(four, index % 4) : job.alone();
  }

  List<ObjectNode> rows() {
    return IntStream.range(0, jobs).mapToObj(this::row).toList();
  }

  Totals writeJobs(Path file) throws IOException {
    Totals.Counter totals = new Totals.Counter();
    write(file, jobs, index -> totals.count(row(index)));
    return totals.get();
  }

  static Path write(Path file, int rows, IntFunction<ObjectNode> row) throws IOException {
    try (Writer out = Files.newBufferedWriter(file)) {
      for (int first = 0; first < rows; first += ROWS_PER_WRITE) {
        IntStream some = IntStream.range(first, Math.min(rows, first + ROWS_PER_WRITE));
        for (String line : some.parallel().mapToObj(index -> row.apply(index) + "\n").toList()) {
          out.write(line);
        }
      }
    }
    return file;
  }

  /** Low numbers come up most: a quarter of the range gets half of the draws. */
  static int skewed(SplittableRandom random, int bound) {
    double draw = random.nextDouble();
    return (int) (draw * draw * bound);
  }
}
