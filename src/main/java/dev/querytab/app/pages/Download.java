package dev.querytab.app.pages;

import dev.querytab.analysis.usage.ReadSession;
import java.io.Writer;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;

/** The entity of a response of any size, which is read from the store while it is sent. */
public record Download(Function<ReadSession, Content> reader) {
  /** The text is asked for while the session is open, and must not flush. */
  public record Content(Map<String, String> headers, Consumer<Writer> text) {}
}
