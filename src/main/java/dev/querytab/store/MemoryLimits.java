package dev.querytab.store;

import com.google.common.primitives.Longs;
import com.sun.management.OperatingSystemMXBean;
import java.lang.management.ManagementFactory;

/**
 * DuckDB's shares of the process's memory. The launcher gives the heap its quarter by the same
 * rule: a share of QUERYTAB_MEMORY if that is set, and otherwise of the container or the machine,
 * up to a ceiling.
 *
 * @param total in bytes
 * @param chosen whether the user set the total, so that no ceiling applies
 */
record MemoryLimits(long total, boolean chosen) {
  private static final long MIB = 1 << 20;

  static MemoryLimits ofThisProcess() {
    Long chosen = Long.getLong("dev.querytab.memory");
    return chosen != null
        ? new MemoryLimits(chosen, true)
        : new MemoryLimits(
            ((OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean())
                .getTotalMemorySize(),
            false);
  }

  /**
   * A larger store has larger groupings, which are slow if they spill, so its ceiling is higher.
   */
  long store(long fileBytes) {
    return share(30, Longs.constrainToRange(fileBytes / 6, 512 * MIB, 1280 * MIB));
  }

  /** For reading a file, which streams, and so seldom comes near its limit. */
  long scratch() {
    return share(25, 384 * MIB);
  }

  private long share(int percent, long ceiling) {
    long share = total / 100 * percent;
    return chosen ? share : Math.min(share, ceiling);
  }
}
