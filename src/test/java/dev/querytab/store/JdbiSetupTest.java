package dev.querytab.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.querytab.model.facts.Edition;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.TimeZone;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.mapper.Nested;
import org.jdbi.v3.sqlobject.customizer.BindMethods;
import org.jdbi.v3.sqlobject.statement.SqlQuery;
import org.jdbi.v3.sqlobject.statement.SqlUpdate;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JdbiSetupTest {
  private static final Store STORE = Store.inMemory();

  private final TimeZone zone = TimeZone.getDefault();
  private final Handle handle = STORE.connection();

  public record Sample(
      @Nullable Instant seenAt,
      @Nullable LocalDate firstDay,
      @Nullable Edition edition,
      List<String> names,
      @Nullable Long slotMs,
      @Nullable Boolean cacheHit,
      @Nullable BigDecimal amount) {
    Sample() {
      this(null, null, null, List.of(), null, null, null);
    }
  }

  interface SampleDao {
    @SqlUpdate(
        "INSERT INTO samples VALUES (:seenAt, :firstDay, :edition, :names, :slotMs, :cacheHit, :amount)")
    void add(@BindMethods Sample sample);

    @SqlQuery("FROM samples")
    Sample only();

    @SqlQuery("SELECT * REPLACE (epoch_us(seen_at) AS seen_at) FROM samples")
    Sample withMicros();

    @SqlQuery("SELECT seen_at || ' ' || first_day FROM samples")
    String asStored();
  }

  private record Named(String name, @Nested Size size) {}

  private record Size(long totalBytes) {}

  @BeforeEach
  void createTable() {
    handle.execute(
        """
        CREATE TEMP TABLE samples (seen_at TIMESTAMP, first_day DATE, edition VARCHAR,
          names VARCHAR[], slot_ms BIGINT, cache_hit BOOLEAN, amount DECIMAL(18, 2))""");
  }

  @AfterEach
  void restoreZone() {
    TimeZone.setDefault(zone);
    handle.close();
  }

  @AfterAll
  static void closeStore() {
    STORE.close();
  }

  /** Los Angeles's clocks skipped this time, and Santiago's skipped this day's midnight. */
  @ParameterizedTest
  @ValueSource(strings = {"UTC", "America/Los_Angeles", "America/Santiago", "Pacific/Kiritimati"})
  void aRecordIsStoredAndReadAlikeInEveryZone(String id) {
    TimeZone.setDefault(TimeZone.getTimeZone(id));
    Sample sample =
        new Sample(
            Instant.parse("2026-03-08T02:30:00.123456Z"),
            LocalDate.parse("2026-09-06"),
            Edition.ENTERPRISE,
            List.of("a, b", "it's", ""),
            0L,
            false,
            new BigDecimal("6.25"));
    SampleDao samples = handle.attach(SampleDao.class);
    samples.add(sample);

    assertThat(samples.asStored()).isEqualTo("2026-03-08 02:30:00.123456 2026-09-06");
    assertThat(samples.only()).isEqualTo(sample);
    assertThat(samples.withMicros()).isEqualTo(sample);
  }

  @Test
  void nullStaysUnknown() {
    SampleDao samples = handle.attach(SampleDao.class);
    samples.add(new Sample());
    assertThat(samples.only()).isEqualTo(new Sample());

    handle.execute("UPDATE samples SET names = NULL");
    assertThat(samples.withMicros()).isEqualTo(new Sample());
  }

  @Test
  void aMissingColumnFailsEvenIfItsComponentIsNullable() {
    handle.attach(SampleDao.class).add(new Sample());

    assertThatThrownBy(
            () ->
                handle.select("SELECT * EXCLUDE (slot_ms) FROM samples").mapTo(Sample.class).one())
        .hasMessageContaining("No column for")
        .hasMessageContaining("slotMs");
    assertThatThrownBy(() -> handle.select("SELECT 'a' AS name").mapTo(Named.class).one())
        .hasMessageContaining("No column for")
        .hasMessageContaining("totalBytes");
  }

  @Test
  void nullIsNotReadAsZero() {
    assertThatThrownBy(
            () -> handle.select("SELECT NULL::BIGINT AS total_bytes").mapTo(Size.class).one())
        .hasMessageContaining("null");
  }

  @Test
  void privateAndNestedRecordsMapAndSumsFitALong() {
    assertThat(handle.select("SELECT 'a' AS name, sum(3) AS total_bytes").mapTo(Named.class).one())
        .isEqualTo(new Named("a", new Size(3)));
  }
}
