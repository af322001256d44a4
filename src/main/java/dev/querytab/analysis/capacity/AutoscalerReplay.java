package dev.querytab.analysis.capacity;

import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * A model of Google's autoscaler, run second by second over a demand for slots under one maximum.
 * Work beyond the maximum waits. A baseline changes what is billed but not what runs, so one replay
 * serves for every baseline.
 */
final class AutoscalerReplay {
  /** The autoscaler adds and removes slots in steps of this many. */
  static final int STEP = 50;

  static final long STEP_MS = STEP * 1000L;
  private static final int HOLD_SECONDS = 60;

  private final long maxSlots;

  /** How many seconds were spent at each level, under the one-minute minimum. */
  private final long[] secondsByLevel;

  /** The same under fluid scaling, which has no minimum. */
  private final long[] fluidSecondsByLevel;

  private long servedMs;
  private double waitingMs;
  private long longestBacklogMs;

  /** The steps now allocated. */
  private int level;

  private long heldUntil;

  /** The demand is the slot milliseconds wanted in each second. */
  AutoscalerReplay(long[] demand, long maxSlots) {
    this.maxSlots = maxSlots;
    this.secondsByLevel = new long[(int) (maxSlots / STEP) + 1];
    this.fluidSecondsByLevel = new long[secondsByLevel.length];
    long maxMs = maxSlots * 1000;
    long backlog = 0;
    long second = 0;
    for (long wanted : demand) {
      long served = Math.min(backlog + wanted, maxMs);
      backlog += wanted - served;
      waitingMs += (double) backlog;
      longestBacklogMs = Math.max(longestBacklogMs, backlog);
      serve(second++, served);
    }
    drain(second, backlog, maxMs);
  }

  /** A new peak restarts the minute for the whole level, which then follows demand down at once. */
  private void serve(long second, long served) {
    int needed = (int) ((served + STEP_MS - 1) / STEP_MS);
    if (needed > level) {
      level = needed;
      heldUntil = second + HOLD_SECONDS;
    } else if (second >= heldUntil) {
      level = needed;
    }
    secondsByLevel[level]++;
    fluidSecondsByLevel[needed]++;
    servedMs += served;
  }

  /** Work still waiting when the demand ends is billed too, as is the last minute in full. */
  private void drain(long second, long backlog, long maxMs) {
    long fullSeconds = backlog / maxMs;
    secondsByLevel[secondsByLevel.length - 1] += fullSeconds;
    fluidSecondsByLevel[fluidSecondsByLevel.length - 1] += fullSeconds;
    servedMs += fullSeconds * maxMs;
    waitingMs +=
        (double) backlog * fullSeconds - (double) maxMs * fullSeconds * (fullSeconds + 1) / 2;
    long next = second + fullSeconds;
    if (backlog % maxMs > 0) {
      serve(next++, backlog % maxMs);
    }
    secondsByLevel[level] += Math.max(0, heldUntil - next);
  }

  long servedMs() {
    return servedMs;
  }

  /** Baseline and autoscaled together, until all work is done. The baseline is in slots. */
  long billedSlotSeconds(long baseline, boolean fluidScaling) {
    long[] levels = fluidScaling ? fluidSecondsByLevel : secondsByLevel;
    return IntStream.range(0, levels.length)
        .mapToLong(steps -> Math.max((long) steps * STEP, baseline) * levels[steps])
        .sum();
  }

  long autoscaledSlotSeconds(long baseline, boolean fluidScaling) {
    return billedSlotSeconds(baseline, fluidScaling)
        - baseline * LongStream.of(fluidScaling ? fluidSecondsByLevel : secondsByLevel).sum();
  }

  /** The mean over all slot time, by Little's law. */
  double meanWaitSeconds() {
    return servedMs == 0 ? 0 : waitingMs / servedMs;
  }

  double longestWaitSeconds() {
    return longestBacklogMs / (maxSlots * 1000.0);
  }

  /** Rounds slots down to whole steps. */
  static long roundDown(long slots) {
    return slots / STEP * STEP;
  }
}
