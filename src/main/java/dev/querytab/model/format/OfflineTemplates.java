package dev.querytab.model.format;

import dev.querytab.model.input.BundledFiles;
import io.quarkus.qute.Engine;
import io.quarkus.qute.HtmlEscaper;
import io.quarkus.qute.ReflectionValueResolver;
import io.quarkus.qute.Template;
import io.quarkus.qute.Variant;
import java.util.List;

/** Templates for HTML that is made without the server. They escape every value. */
public final class OfflineTemplates {
  private OfflineTemplates() {}

  public static Template template(String path) {
    return Engine.builder()
        .addDefaults()
        .addValueResolver(new ReflectionValueResolver())
        .addResultMapper(new HtmlEscaper(List.of(Variant.TEXT_HTML)))
        .build()
        .parse(BundledFiles.text(path), Variant.forContentType(Variant.TEXT_HTML));
  }
}
