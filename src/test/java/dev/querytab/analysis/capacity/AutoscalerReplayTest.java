package dev.querytab.analysis.capacity;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;

class AutoscalerReplayTest {
  /** Pairs of so many seconds and the slots used in each. */
  private static long[] demand(int... runs) {
    return IntStream.range(0, runs.length / 2)
        .boxed()
        .flatMapToLong(
            run -> LongStream.generate(() -> runs[2 * run + 1] * 1000L).limit(runs[2 * run]))
        .toArray();
  }

  @Example
  void aNewPeakRestartsTheMinuteForTheWholeLevel() {
    AutoscalerReplay replay = new AutoscalerReplay(demand(1, 100, 29, 0, 1, 200, 200, 0), 400);
    assertThat(replay.billedSlotSeconds(0, false)).isEqualTo(30 * 100 + 60 * 200);
    assertThat(replay.billedSlotSeconds(0, true)).isEqualTo(100 + 200);
    assertThat(replay.billedSlotSeconds(100, false)).isEqualTo(231 * 100 + 60 * 100);
  }

  @Example
  void afterTheMinuteEachFallIsImmediate() {
    assertThat(
            new AutoscalerReplay(demand(70, 150, 5, 60, 5, 10, 100, 0), 400)
                .billedSlotSeconds(0, false))
        .isEqualTo(70 * 150 + 5 * 100 + 5 * 50);
  }

  @Example
  void workBeyondTheMaximumWaits() {
    // 400 slot seconds at once on 100 slots: a quarter waits 0 s, 1 s, 2 s and 3 s.
    AutoscalerReplay replay = new AutoscalerReplay(demand(1, 400), 100);
    assertThat(List.of(replay.meanWaitSeconds(), replay.longestWaitSeconds()))
        .containsExactly(1.5, 3.0);
    assertThat(replay.billedSlotSeconds(0, false)).isEqualTo(60 * 100);
  }

  @Property(seed = "6", tries = 300)
  void workIsConservedAndBilledIsNeverBelowUsed(
      @ForAll @Size(max = 200) List<@IntRange(max = 900_000) Integer> slotMs,
      @ForAll @IntRange(min = 1, max = 20) int steps,
      @ForAll @IntRange(max = 20) int baselineSteps) {
    long[] demand = slotMs.stream().mapToLong(Integer::longValue).toArray();
    AutoscalerReplay replay = new AutoscalerReplay(demand, steps * 50L);
    long baseline = Math.min(steps, baselineSteps) * 50L;
    assertThat(replay.servedMs()).isEqualTo(LongStream.of(demand).sum());
    assertThat(replay.billedSlotSeconds(0, true) * 1000).isGreaterThanOrEqualTo(replay.servedMs());
    assertThat(replay.billedSlotSeconds(baseline, true) * 1000)
        .isGreaterThanOrEqualTo(replay.servedMs());
    assertThat(replay.billedSlotSeconds(baseline, false))
        .isGreaterThanOrEqualTo(replay.billedSlotSeconds(baseline, true));
  }
}
