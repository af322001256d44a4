package dev.querytab.app.pages;

import static dev.querytab.Fixtures.TIB;
import static dev.querytab.app.pages.TestPages.column;
import static org.assertj.core.api.Assertions.assertThat;

import dev.querytab.analysis.capacity.Estate;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class JobListPageTest extends Estate {
  private static final String SPREAD = "pricing: {spread-idle-capacity: true}";

  private Page jobs(String config, String query) {
    return TestPages.open(cli, "zone: UTC\n" + config, JobListPage::of, query);
  }

  private void loadBeside(Object reserved, long bytesOfSixtyOthers) {
    cli.load(
        Stream.concat(
                Stream.of(reserved),
                IntStream.range(0, 60)
                    .mapToObj(n -> running(hour(0), n + 1, 1).billed(bytesOfSixtyOthers)))
            .toArray());
  }

  @Test
  void theCostliestJobIsTheOneThatBearsMost() {
    // Listed at 10 slot hours x $0.06, it bears the whole 200 x $0.06. The others cost $6.25.
    hours("etl", 0, 1, 200, 0);
    loadBeside(in("etl", hour(0), 1800, 20), TIB);
    store(1);
    List<String> ids = new ArrayList<>(column(jobs(SPREAD, ""), "jobs", "job_id"));
    ids.addAll(column(jobs(SPREAD, "page=2"), "jobs", "job_id"));
    assertThat(ids).hasSize(61).doesNotHaveDuplicates().startsWith("job1");
    assertThat(column(jobs(SPREAD, ""), "jobs", "cost")).startsWith("12", "6.25");
  }

  @Test
  void theCheapestJobIsTheOneThatBearsLeast() {
    // 100 slot hours are listed at $6, and committed at $3.60. The others cost 3/4 x $6.25.
    commit("THREE_YEAR", 200, hour(0));
    hours("etl", 0, 1, 200, 0);
    loadBeside(in("etl", hour(0), 1800, 200), TIB * 3 / 4);
    store(1);
    assertThat(column(jobs("", "order=ascending"), "jobs", "cost")).startsWith("3.6", "4.6875");
  }

  @Test
  void theHeadlineNamesIdleCapacityApart() {
    hours("etl", 0, 48, 100, 0);
    cli.load(in("etl", hour(1), 60, 100), in("etl", hour(2), 60, 100));
    store(48);
    // 2 x 6,000 slot seconds at $0.06 an hour, of 2,400 slot hours a day.
    assertThat(jobs("", "from=2026-07-10&to=2026-07-10").headline())
        .isEqualTo("2 jobs cost $0.20; 0 failed or were cancelled. Unused slots cost $144.");
    assertThat(jobs("", "from=2026-07-11&to=2026-07-11").headline())
        .isEqualTo("No jobs are collected for this period. Unused slots cost $144.");
  }
}
