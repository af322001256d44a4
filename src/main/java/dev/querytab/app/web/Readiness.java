package dev.querytab.app.web;

import dev.querytab.analysis.usage.CostData;
import jakarta.inject.Singleton;
import java.util.concurrent.atomic.AtomicReference;

/** Whether the server takes requests and commands, and whether its findings are current. */
@Singleton
final class Readiness {
  private record Reviewed(long facts, long settings) {}

  private final CostData costData;
  private final AtomicReference<Reviewed> reviewed = new AtomicReference<>();
  private volatile boolean ready;

  Readiness(CostData costData) {
    this.costData = costData;
  }

  boolean isReady() {
    return ready;
  }

  void markReady() {
    ready = true;
  }

  /** Whether a review has ended that saw the present facts and settings. */
  boolean isReviewed() {
    return present().equals(reviewed.get());
  }

  /** Facts that arrive during the review do not count as reviewed. */
  void track(Runnable review) {
    Reviewed before = present();
    review.run();
    reviewed.set(before);
  }

  private Reviewed present() {
    return new Reviewed(costData.store().factsVersion(), costData.version().settings());
  }
}
