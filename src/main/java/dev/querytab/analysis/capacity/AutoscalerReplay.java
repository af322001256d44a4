package dev.querytab.analysis.capacity;

import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * Some demand for slots, run second by second through Google's autoscaler under one maximum. Work
 * beyond the maximum waits. A baseline changes what is billed but not what runs, so one replay
 * answers for every baseline.
 */
public final class AutoscalerReplay {
  public static final int STEP = 50;
  private static final long STEP_MS = STEP * 1000L;
  private static final int HOLD_SECONDS = 60;

  private final long maxSlots;

  /**
   * By number of steps: the seconds spent at that level, with the one-minute minimum and without.
   */
  private final long[] held;

  private final long[] fluid;
  private long servedMs;
  private double waitingMs;
  private long longestBacklogMs;
  private int level;
  private long heldUntil;

  /** The demand is in slot milliseconds, for each second. */
  AutoscalerReplay(long[] demand, long maxSlots) {
    this.maxSlots = maxSlots;

    this.held = new long[(int) (maxSlots / STEP) + 1];
    this.fluid = new long[held.length];
    long most = maxSlots * 1000;
    long backlog = 0;
    long second = 0;
    for (long asked : demand) {
      long served = Math.min(backlog + asked, most);
      backlog += asked - served;
      waitingMs += (double) backlog;
      longestBacklogMs = Math.max(longestBacklogMs, backlog);
      serve(second++, served);
    }
    drain(second, backlog, most);
  }

  /**
   * A new peak restarts the minute for the whole level. Once that has passed, the level follows
   * demand down at once.
   */
  private void serve(long second, long served) {
    int needed = (int) ((served + STEP_MS - 1) / STEP_MS);
    if (needed > level) {
      level = needed;
      heldUntil = second + HOLD_SECONDS;
    } else if (second >= heldUntil) {
      level = needed;
    }
    held[level]++;
    fluid[needed]++;
    servedMs += served;
  }

  /** Work that is left over, and the last minute's minimum, are billed too. */
  private void drain(long second, long backlog, long most) {
    long fullSeconds = backlog / most;
    held[held.length - 1] += fullSeconds;
    fluid[fluid.length - 1] += fullSeconds;
    servedMs += fullSeconds * most;
    waitingMs +=
        (double) backlog * fullSeconds - (double) most * fullSeconds * (fullSeconds + 1) / 2;
    long next = second + fullSeconds;
    if (backlog % most > 0) {
      serve(next++, backlog % most);
    }
    held[level] += Math.max(0, heldUntil - next);
  }

  public long maxSlots() {
    return maxSlots;
  }

  public long servedMs() {
    return servedMs;
  }

  /** With a baseline of whole steps, until the last of the work is done. */
  long billedSlotSeconds(long baseline, boolean fluidScaling) {
    long[] levels = fluidScaling ? fluid : held;
    return IntStream.range(0, levels.length)
        .mapToLong(steps -> Math.max((long) steps * STEP, baseline) * levels[steps])
        .sum();
  }

  public long autoscaledSlotSeconds(long baseline, boolean fluidScaling) {
    return billedSlotSeconds(baseline, fluidScaling)
        - baseline * LongStream.of(fluidScaling ? fluid : held).sum();
  }

  /** Over all slot time, by Little's law. */
  public double meanWaitSeconds() {
    return servedMs == 0 ? 0 : waitingMs / servedMs;
  }

  public double longestWaitSeconds() {
    return longestBacklogMs / (maxSlots * 1000.0);
  }
}
