package dev.querytab.savings.tracking;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class FindingActionsTest extends LedgerTestBase {
  private String id = "";

  @BeforeEach
  void fix() {
    daily(50, FIXED, star("paid"));
    id = done("select-star", FIXED).get(0);
    daily(FIXED, 0, narrow("paid", 0.25));
    company.review(0);
  }

  @Test
  void noClickFromAStalePageChangesALine() {
    assertThatThrownBy(() -> actions(0).snooze(id, 30)).hasMessageContaining("savings ledger");
    assertThatThrownBy(() -> actions(0).dismiss(id, "No")).hasMessageContaining("savings ledger");
    assertThatThrownBy(() -> actions(0).reopen(id, "")).hasMessageContaining("savings ledger");
    assertThatThrownBy(() -> actions(0).reopen(id, "2026-01-01")).hasMessageContaining("ledger");
    actions(0).done(id);
    LedgerLine line = onlyLine();
    assertThat(line.fix().fixedOn()).isEqualTo("2026-07-16");
    assertThat(line.monthlySaving()).isEqualByComparingTo("140.625");
  }

  @Test
  void aLineThatWasStruckOutIsNotNoticedAgain() {
    actions(0).reopen(id, "2026-07-16");
    assertThat(lines()).isEmpty();
  }
}
