package dev.querytab.bench;

import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** A SELECT whose shape depends only on a seed, and the tables that it reads. */
record EstateQuery(long seed, String text, List<Integer> tables) {
  private static final int BYTES_PER_COLUMN = 100;

  private static final List<String> FORMS =
      List.of(
          "    base.%1$s AS %2$s,\n",
          "    IFNULL(MAX(CASE WHEN base.%1$s = '%4$s' THEN base.%3$s ELSE NULL END), 0) AS %2$s,\n",
          "    TIMESTAMP_TRUNC(base.%1$s, MONTH, 'Australia/Melbourne') AS %2$s,\n",
          "    ROUND(AVG(base.%1$s) / GREATEST(COUNT(DISTINCT base.%3$s), 1), 2) AS %2$s,\n");

  /** What a modelling layer such as Looker's has to choose from. */
  private static final List<String> COLUMNS =
      IntStream.range(0, 20_000).mapToObj(EstateQuery::column).toList();

  /** From 2 to 50 KB, with a median of 4 KB and a mean of 6 KB. */
  static EstateQuery ofLong(long seed, int tables) {
    SplittableRandom random = new SplittableRandom(seed);
    double bytes = Math.min(50_000, 2000 + 2000 * Math.exp(random.nextGaussian(0, 1.2)));
    return of(seed, random, (int) bytes, tables);
  }

  static EstateQuery ofShort(long seed, int tables) {
    SplittableRandom random = new SplittableRandom(seed);
    return of(seed, random, random.nextInt(200, 1500), tables);
  }

  /** Half read one table, and one in 30 reads 40. */
  private static EstateQuery of(long seed, SplittableRandom random, int bytes, int tables) {
    List<Integer> read =
        IntStream.generate(() -> Estate.skewed(random, tables))
            .limit((long) Math.min(40, Math.pow(1 - random.nextDouble(), -1.1)))
            .distinct()
            .boxed()
            .toList();
    StringBuilder text = new StringBuilder("SELECT\n");
    for (int column = 0; column < bytes / BYTES_PER_COLUMN; column++) {
      text.append(COLUMNS.get(random.nextInt(COLUMNS.size())));
    }
    text.append("    base.id\nFROM `" + EstateTables.path(read.get(0)) + "` AS base\n");
    for (int join = 1; join < read.size(); join++) {
      String table = EstateTables.path(read.get(join));
      text.append("LEFT JOIN `" + table + "` AS j" + join + " ON j" + join + ".id = base.id\n");
    }
    return new EstateQuery(seed, text.toString(), read);
  }

  /** The text of one run, which asks for the week before it. */
  String at(Instant time) {
    LocalDate since = LocalDate.ofInstant(time, ZoneOffset.UTC).minusWeeks(1);
    return text + "WHERE base.logged_at >= TIMESTAMP('" + since + "') GROUP BY ALL";
  }

  private static String column(int number) {
    SplittableRandom random = new SplittableRandom(number);
    String alias = pair(random) + "_c" + EstateTables.spelt(number);
    return FORMS.get(number % 4).formatted(pair(random), alias, pair(random), word(random));
  }

  private static String pair(SplittableRandom random) {
    return word(random) + "_" + word(random);
  }

  private static String word(SplittableRandom random) {
    return EstateTables.WORDS.get(random.nextInt(EstateTables.WORDS.size()));
  }
}
