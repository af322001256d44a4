package dev.querytab.analysis.spend;

import static org.assertj.core.api.Assertions.assertThat;

import dev.querytab.analysis.usage.CostData;
import dev.querytab.config.Settings;
import dev.querytab.config.SettingsHolder;
import dev.querytab.model.filter.Filter;
import dev.querytab.model.time.Period;
import dev.querytab.store.Store;
import java.nio.file.Path;
import java.time.Clock;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SpendNotesTest {
  @Test
  void aServerNotesUnreadableRowsOfTheBillAtOnceAndOnlyForTheirDay(@TempDir Path home) {
    Settings settings = Settings.load(home, null, null, Map.of("HOME", home.toString()));
    try (Store store = Store.inMemory()) {
      CostData data = CostData.of(store, new SettingsHolder(settings), Clock.systemUTC());
      assertThat(unreadableNotes(data, "2026-07-10")).isEmpty();

      store.writeRecords(
          handle ->
              handle.execute(
                  "INSERT INTO unreadable_rows VALUES ('admin', 'RESERVATIONS_TIMELINE', 'reservations', '2026-07-10 12:00', 2, 'no edition', '2026-07-11')"));

      assertThat(unreadableNotes(data, "2026-07-10"))
          .singleElement()
          .asString()
          .startsWith("2 rows of the reservations of admin could not be read");
      assertThat(unreadableNotes(data, "2026-07-11")).isEmpty();
    }
  }

  private static List<String> unreadableNotes(CostData data, String day) {
    Filter filter = Filter.all(Period.endingOn(LocalDate.parse(day), 1, ZoneOffset.UTC));
    return data.read(session -> SpendNotes.all(new Spend(session, filter))).stream()
        .filter(note -> note.contains("could not be read"))
        .toList();
  }
}
