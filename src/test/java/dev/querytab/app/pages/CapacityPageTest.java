package dev.querytab.app.pages;

import static org.assertj.core.api.Assertions.assertThat;

import dev.querytab.analysis.capacity.Estate;
import dev.querytab.model.facts.CapacityRange;
import org.junit.jupiter.api.Test;

class CapacityPageTest extends Estate {
  private CapacityPage.CapacityView page(String from, String to) {
    return TestPages.open(
        cli, "zone: UTC", CapacityPage::of, "from=2026-07-" + from + "&to=2026-07-" + to);
  }

  @Test
  void aPartOfTheBillDoesNotPassForAll() {
    hours("etl", 0, 41, 100, 0);
    cli.load(in("etl", hour(1), 3600, 100), in("etl", hour(25), 3600, 100));
    store(41);
    // 100 slots x 41 h x $0.06, and the first 24 h of that.
    assertThat(page("10", "11").headline())
        .matches("Slots cost ≈.\\$246, .* The bill is not collected for 7 hours of the period.");
    assertThat(page("10", "10").headline())
        .isEqualTo("Slots cost $144, and jobs used 4.2% of them.");
    assertThat(page("01", "05").headline()).contains("unknown");
    assertThat(page("01", "05").stats().get(2).value()).isEqualTo("unknown");
  }

  @Test
  void aDayThatIsCutShortHasTheMeanOfItsHours() {
    hours("etl", 0, 30, 700, 0);
    cli.load(
        in("etl", hour(25), 3600, 738)
            .with("exported_from", START.toString())
            .with("exported_at", hour(30).toString()));
    store(30);
    // 738 slot hours in the last day's 6 hours, and not 700 x 6 / 24 billed.
    assertThat(page("01", "31").chart().json()).contains("123").doesNotContain("175");
  }

  @Test
  void slotsAreNotIdleForWantOfJobs() {
    hours("etl", 0, 24, 100, 0);
    store(24);
    assertThat(page("10", "10").headline())
        .isEqualTo("Slots cost $144; how many of them jobs used is unknown.");
  }

  @Test
  void onlyJobsThatCouldHaveNamedAReservationShowThatThereIsNone() {
    cli.load(running(hour(1), 60, 100).without("reservation_id", "edition"));
    assertThat(page("10", "10").headline()).contains("unknown: 1 job came without the column");
    cli.load(running(hour(25), 60, 100));
    assertThat(page("11", "11").headline()).endsWith("ran on demand.");
  }

  @Test
  void aReservedJobWithoutSlotTimeStillRanInAReservation() {
    cli.load(in("etl", hour(1), 60, 100).without("total_slot_ms"));
    assertThat(page("10", "10").headline())
        .isEqualTo("What your reservations were billed is unknown.");
  }

  @Test
  void aCommitmentThatIsKnownCountsThoughOthersMayBeMissing() {
    commit("ANNUAL", 100, hour(-24));
    hours("etl", 0, 24, 100, 0);
    cli.load(in("etl", hour(1), 60, 100));
    store(24, CapacityRange.Kind.RESERVATIONS);
    // 2,400 slot hours x $0.048.
    assertThat(cost(cli.total())).isEqualTo("115.2");
    assertThat(notes(cli.json("spend")))
        .contains("deleted since")
        .doesNotContain("commitments are unknown");
  }
}
