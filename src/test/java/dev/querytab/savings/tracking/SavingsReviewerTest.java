package dev.querytab.savings.tracking;

import static org.assertj.core.api.Assertions.assertThat;

import dev.querytab.Company;
import dev.querytab.analysis.usage.CostData;
import dev.querytab.config.SettingsHolder;
import dev.querytab.savings.rules.RuleContext;
import dev.querytab.savings.rules.SavingsRule;
import dev.querytab.savings.rules.SavingsRules;
import java.time.Clock;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class SavingsReviewerTest extends LedgerTestBase {
  private Instant now = Company.END;
  private final InstantSource time = () -> now;
  private final CostData costData =
      CostData.inMemory(
          company.store, new SettingsHolder(company.settings), time.withZone(ZoneOffset.UTC));
  private final List<String> log = new ArrayList<>();
  private boolean ruleFails;
  private final SavingsReviewer reviewer =
      new SavingsReviewer(
          costData, SavingsRules.ALL.stream().map(this::fallible).toList(), log::add);

  private SavingsRule fallible(SavingsRule rule) {
    return !rule.id().equals("select-star")
        ? rule
        : new SavingsRule() {
          @Override
          public String id() {
            return rule.id();
          }

          @Override
          public String title() {
            return rule.title();
          }

          @Override
          public void check(RuleContext context) {
            if (ruleFails) {
              throw new IllegalStateException("planted");
            }
            rule.check(context);
          }
        };
  }

  private SavingsReport savings() {
    return costData.read(SavingsReport::of);
  }

  private String headline() {
    return savings().headline(savings().todos(List.of()), company.settings.formats());
  }

  private List<String> rules() {
    return savings().todos(List.of()).stream().map(todo -> todo.finding().rule()).toList();
  }

  private void reviewedOnce() {
    daily(30, 0, star("paid"));
    company.review(1);
    assertThat(reviewer.review()).isTrue();
    assertThat(reviewer.review()).isFalse();
    company.review(0);
  }

  private void rename(String from, String to) {
    company.store.write(handle -> handle.execute("ALTER TABLE " + from + " RENAME TO " + to));
  }

  @Test
  void untilNewDataIsCheckedNothingIsSaidOfIt() {
    reviewer.review();
    assertThat(headline()).contains("no rule could check anything");
    daily(30, 0, star("paid"));
    company.review(0);
    assertThat(headline()).endsWith("New data is being checked.").doesNotContain("no rule");
    assertThat(savings().total(List.of())).isNull();
    reviewer.review();
    assertThat(savings().pending()).isNull();
    assertThat(rules()).contains("select-star");
  }

  @Test
  void aFailedReviewIsLoggedAndRetriedAndLeavesTheGoodOne() {
    reviewedOnce();
    rename("table_storage", "mislaid");
    assertThat(reviewer.review()).isTrue();
    assertThat(log).singleElement().asString().contains("table_storage", "\tat dev.querytab.");
    assertThat(rules()).contains("select-star");
    assertThat(savings().pending()).contains("failed");
    rename("mislaid", "table_storage");
    assertThat(reviewer.review()).as("at once").isFalse();
    now = now.plusSeconds(10);
    assertThat(reviewer.review()).isTrue();
    assertThat(savings().pending()).isNull();
  }

  @Test
  void soIsOneRuleThatFails() {
    reviewedOnce();
    ruleFails = true;
    reviewer.review();
    assertThat(log).singleElement().asString().contains("planted", "\tat dev.querytab.");
    assertThat(rules()).contains("select-star");
    assertThat(savings().gaps().keySet()).anyMatch(gap -> gap.contains("planted"));
    ruleFails = false;
    now = now.plusSeconds(10);
    assertThat(reviewer.review()).isTrue();
    assertThat(savings().gaps().keySet()).noneMatch(gap -> gap.contains("planted"));
  }

  @Test
  void aMarkIsReviewedToo() {
    reviewedOnce();
    reviewer.review();
    marks(0).dismiss(open("select-star").get(0).id(), "On purpose");
    assertThat(reviewer.review()).isTrue();
  }

  /** As the report command has it, which records nothing. */
  @Test
  void booksWithoutAReviewerHaveTheSameLedger() {
    daily(50, FIXED, star("paid"));
    daily(FIXED, 0, narrow("paid", 0.25));
    company.review(FIXED);
    company.review(0);
    company.store.write(handle -> handle.execute("DELETE FROM fixes"));
    assertThat(
            CostData.onDemand(company.store, company.settings, Clock.systemUTC())
                .read(SavingsReport::of)
                .realised())
        .isEqualByComparingTo("140.625");
  }
}
