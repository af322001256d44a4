package dev.querytab.web;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class AttemptsTest {
  private Instant now = Instant.EPOCH;
  private final Attempts attempts = new Attempts(() -> now);

  @Test
  void aRightPasswordForgivesNoWrongOneButTimeDoes() {
    for (int guess = 0; guess < Attempts.LIMIT; guess++) {
      assertThat(attempts.take("a")).isTrue();
      attempts.giveBack("a");
      assertThat(attempts.take("a")).isTrue();
    }
    assertThat(attempts.take("a")).isFalse();
    now = now.plus(Attempts.WINDOW);
    assertThat(attempts.take("a")).isTrue();
  }

  @Test
  void memoryIsBounded() {
    IntStream.range(0, 2 * Attempts.MAX_CLIENTS).forEach(client -> attempts.take("c" + client));
    assertThat(attempts.clients()).isLessThanOrEqualTo(Attempts.MAX_CLIENTS);
  }

  @Test
  void onlyOurOwnProxiesAreBelieved() {
    List<String> header = List.of("1.1.1.1, 2.2.2.2", "3.3.3.3");
    assertThat(IntStream.of(0, 1, 2, 4).mapToObj(hops -> Attempts.client("9.9.9.9", header, hops)))
        .containsExactly("09090909", "03030303", "02020202", "09090909");
    assertThat(Attempts.client("2001:db8::1", List.of(), 1))
        .isEqualTo(Attempts.client("2001:db8::2", List.of("junk"), 1));
  }
}
