package dev.querytab.app.auth;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class FailedSignInsTest {
  private Instant now = Instant.EPOCH;
  private final FailedSignIns attempts = new FailedSignIns(() -> now);

  @Test
  void aRightPasswordForgivesNoWrongOneButTimeDoes() {
    for (int guess = 0; guess < FailedSignIns.LIMIT; guess++) {
      assertThat(attempts.take("a")).isTrue();
      attempts.giveBack("a");
      assertThat(attempts.take("a")).isTrue();
    }
    assertThat(attempts.take("a")).isFalse();
    now = now.plus(FailedSignIns.WINDOW);
    assertThat(attempts.take("a")).isTrue();
  }

  @Test
  void memoryIsBounded() {
    IntStream.range(0, 2 * FailedSignIns.MAX_CLIENTS)
        .forEach(client -> attempts.take("c" + client));
    assertThat(attempts.clients()).isLessThanOrEqualTo(FailedSignIns.MAX_CLIENTS);
  }

  @Test
  void endedWindowsDoNotCrowdOutANewGuesser() {
    IntStream.range(0, 3 * FailedSignIns.MAX_CLIENTS)
        .forEach(attempt -> attempts.take("old" + attempt % FailedSignIns.MAX_CLIENTS));
    now = now.plus(FailedSignIns.WINDOW);
    attempts.take("a");
    IntStream.range(0, FailedSignIns.MAX_CLIENTS / 2)
        .forEach(client -> attempts.take("c" + client));

    assertThat(IntStream.range(0, FailedSignIns.LIMIT).filter(guess -> attempts.take("a")))
        .hasSize(FailedSignIns.LIMIT - 1);
  }

  @Test
  void onlyOurOwnProxiesAreBelieved() {
    List<String> header = List.of("1.1.1.1, 2.2.2.2", "3.3.3.3");
    assertThat(
            IntStream.of(0, 1, 2, 4)
                .mapToObj(hops -> FailedSignIns.client("9.9.9.9", header, hops)))
        .containsExactly("09090909", "03030303", "02020202", "09090909");
    assertThat(FailedSignIns.client("2001:db8::1", List.of(), 1))
        .isEqualTo(FailedSignIns.client("2001:db8::2", List.of("junk"), 1));
  }
}
