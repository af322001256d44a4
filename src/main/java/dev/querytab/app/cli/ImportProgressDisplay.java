package dev.querytab.app.cli;

import com.google.common.base.Ascii;
import dev.querytab.ingest.importer.ImportProgress;
import dev.querytab.model.format.Formats;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import me.tongfei.progressbar.DefaultProgressBarRenderer;
import me.tongfei.progressbar.DelegatingProgressBarConsumer;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarStyle;
import me.tongfei.progressbar.ProgressState;
import org.jspecify.annotations.Nullable;

/**
 * Shows an import's progress on standard error: a bar on a terminal, and otherwise a line now and
 * then. An import that is soon over shows nothing.
 */
final class ImportProgressDisplay implements ImportProgress {
  private static final Duration BEFORE_BAR = Duration.ofSeconds(1);
  private static final Duration BETWEEN_LINES = Duration.ofSeconds(15);
  private static final int REDRAW_MILLIS = 250;
  private static final int WIDTH = 79;
  private static final int NAME_WIDTH = 20;
  private static final int STEPS = 1000;

  private final Invocation invocation;
  private @Nullable Instant quietSince;
  private @Nullable ProgressBar bar;
  private @Nullable String named;
  private volatile String status = "";
  private long rows;

  ImportProgressDisplay(Invocation invocation) {
    this.invocation = invocation;
  }

  @Override
  public void reading(String name, long rowsRead, double share) {
    rows = rowsRead;
    status = Formats.count(rows, "row");
    Instant now = invocation.clock().instant();
    quietSince = quietSince == null ? now : quietSince;
    Duration quiet = Duration.between(quietSince, now);
    if (!invocation.terminal() && quiet.compareTo(BETWEEN_LINES) >= 0) {
      invocation.say("%s: %s read, %s%%".formatted(name, status, (int) (share * 100)));
      named = name;
      quietSince = now;
    }
    if (invocation.terminal() && bar == null && quiet.compareTo(BEFORE_BAR) >= 0) {
      bar = bar(name, quiet);
    }
    if (bar != null) {
      bar.stepTo((long) (share * STEPS));
    }
  }

  @Override
  public void storing() {
    status = "storing " + Formats.count(rows, "row");
    if (bar != null) {
      bar.stepTo(STEPS);
    } else if (named != null) {
      invocation.say(named + ": " + status);
    }
  }

  @Override
  public void ended() {
    if (bar != null) {
      bar.close();
      draw(" ".repeat(WIDTH) + "\r");
    }
    bar = null;
    named = null;
    quietSince = null;
  }

  private ProgressBar bar(String name, Duration elapsed) {
    DefaultProgressBarRenderer renderer =
        new DefaultProgressBarRenderer(
            ProgressBarStyle.ASCII,
            "",
            1,
            false,
            null,
            ChronoUnit.SECONDS,
            false,
            state -> Optional.empty()) {
          @Override
          protected String ratio(ProgressState state) {
            return status;
          }
        };
    return ProgressBar.builder()
        .setTaskName(Ascii.truncate(Invocation.printable(name), NAME_WIDTH, "..."))
        .setInitialMax(STEPS)
        .startsFrom(0, elapsed)
        .setRenderer(renderer)
        .setConsumer(new DelegatingProgressBarConsumer(this::draw, WIDTH))
        .setUpdateIntervalMillis(REDRAW_MILLIS)
        .continuousUpdate()
        .build();
  }

  private void draw(String line) {
    invocation.err().print("\r" + line);
    invocation.err().flush();
  }
}
