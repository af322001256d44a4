package dev.querytab.app.web;

import jakarta.inject.Singleton;

/** Whether the server has loaded the store and reviewed it once, so that pages answer promptly. */
@Singleton
final class Readiness {
  private volatile boolean ready;

  boolean isReady() {
    return ready;
  }

  void markReady() {
    ready = true;
  }
}
