package dev.querytab.app.pages;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class ReadQueueTest {
  @Test
  void aReadThatGetsNoTurnIsRefused() {
    ReadQueue queue = new ReadQueue("downloads", 2, 10, Duration.ofMillis(1));

    assertThat(queue.inTurn(() -> queue.inTurn(() -> "second"))).isEqualTo("second");
    assertThatThrownBy(() -> queue.inTurn(() -> queue.inTurn(() -> queue.inTurn(() -> "third"))))
        .isInstanceOf(ServerBusyException.class)
        .hasMessageContaining("Too many other downloads");
    assertThat(queue.inTurn(() -> queue.inTurn(() -> "second")))
        .as("reads that failed gave their turns back")
        .isEqualTo("second");
  }

  @Test
  void aReadWaitsForItsTurnUnlessTheQueueIsFull() {
    ReadQueue queue = new ReadQueue("requests", 1, 1, Duration.ofHours(1));
    CompletableFuture<String> waited = new CompletableFuture<>();
    Thread second = new Thread(() -> waited.complete(queue.inTurn(() -> "second")));

    queue.inTurn(
        () -> {
          second.start();
          while (second.isAlive() && second.getState() != Thread.State.TIMED_WAITING) {
            Thread.onSpinWait();
          }
          assertThat(waited).isNotDone();
          return assertThatThrownBy(() -> queue.inTurn(() -> "third"))
              .isInstanceOf(ServerBusyException.class);
        });

    assertThat(waited).succeedsWithin(Duration.ofMinutes(1)).isEqualTo("second");
  }
}
