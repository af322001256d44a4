package dev.querytab.store;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class MemoryLimitsTest {
  private static final long MIB = 1 << 20;

  @Test
  void aSmallContainerIsSharedOut() {
    MemoryLimits limits = new MemoryLimits(1000 * MIB, false);

    assertThat(limits.store(0)).isEqualTo(300 * MIB);
    assertThat(limits.store(9000 * MIB)).isEqualTo(300 * MIB);
    assertThat(limits.scratch()).isEqualTo(250 * MIB);
  }

  @Test
  void aLargeMachineIsNotFilled() {
    MemoryLimits limits = new MemoryLimits(24_000 * MIB, false);

    assertThat(limits.store(700 * MIB)).isEqualTo(512 * MIB);
    assertThat(limits.store(6000 * MIB)).isEqualTo(1000 * MIB);
    assertThat(limits.store(60_000 * MIB)).isEqualTo(1280 * MIB);
    assertThat(limits.scratch()).isEqualTo(384 * MIB);
  }

  @Test
  void aChosenTotalHasNoCeiling() {
    MemoryLimits limits = new MemoryLimits(8000 * MIB, true);

    assertThat(limits.store(0)).isEqualTo(2400 * MIB);
    assertThat(limits.scratch()).isEqualTo(2000 * MIB);
  }
}
