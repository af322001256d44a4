package dev.querytab.app.pages;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class SeriesColoursTest {
  private static final List<String> OWNERS = List.of("dbt", "Looker", "Airflow");

  @Test
  void aValueKeepsItsColourWhateverItsRankOnAChart() {
    assertThat(SeriesColours.assign(OWNERS, List.of("dbt", "Looker", "Airflow")))
        .containsExactly(0, 1, 2);
    assertThat(SeriesColours.assign(OWNERS, List.of("Airflow", "dbt"))).containsExactly(2, 0);
  }

  @Test
  void noTwoSeriesOfAChartShareAColour() {
    // The hashes of "d" and "n" are 100 and 110, which both suggest the colour that dbt owns.
    assertThat(SeriesColours.assign(OWNERS, Arrays.asList("d", "n", "dbt", null)))
        .containsExactly(1, 2, 0, SeriesColours.DARK_GREY);
  }
}
