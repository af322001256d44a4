package dev.querytab.app.pages;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class SparklinesTest {
  @Test
  void aDayWithoutDataBreaksTheLineAndIsNoZero() {
    // Four points are 32 apart, and the largest is 20 above the base at 22.
    assertThat(Sparklines.path(new double[] {0, 5, 0, 10}, new int[] {1, 1, 0, 1}))
        .isEqualTo("M2.0 22.0h0L34.0 12.0M98.0 2.0h0");
  }
}
