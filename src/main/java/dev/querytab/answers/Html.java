package dev.querytab.answers;

import dev.querytab.ledger.Bundled;
import io.quarkus.qute.Engine;
import io.quarkus.qute.HtmlEscaper;
import io.quarkus.qute.ReflectionValueResolver;
import io.quarkus.qute.Template;
import io.quarkus.qute.Variant;
import java.util.List;

/** Templates for HTML that is made without the server. They escape every value. */
public final class Html {
  private Html() {}

  public static Template template(String path) {
    return Engine.builder()
        .addDefaults()
        .addValueResolver(new ReflectionValueResolver())
        .addResultMapper(new HtmlEscaper(List.of(Variant.TEXT_HTML)))
        .build()
        .parse(Bundled.text(path), Variant.forContentType(Variant.TEXT_HTML));
  }
}
