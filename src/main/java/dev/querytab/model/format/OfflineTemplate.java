package dev.querytab.model.format;

import static com.google.common.base.Preconditions.checkArgument;

import dev.querytab.model.input.BundledFiles;
import io.quarkus.qute.Engine;
import io.quarkus.qute.HtmlEscaper;
import io.quarkus.qute.ParameterDeclaration;
import io.quarkus.qute.ReflectionValueResolver;
import io.quarkus.qute.Template;
import io.quarkus.qute.Variant;
import java.util.List;

/**
 * An HTML template under {@code web/templates} that a command can render without starting Quarkus.
 * It declares its one parameter in its first line, as <code>{&#64;com.example.Type name}</code>, so
 * that Quarkus checks its expressions at build time. Every value is escaped. Includes, user tags
 * and template extension methods are not available.
 */
public final class OfflineTemplate<T> {
  private final Template template;
  private final String parameter;

  /** Throws unless the template declares exactly one parameter, of this type. */
  public OfflineTemplate(String path, Class<T> type) {
    template =
        Engine.builder()
            .addDefaults()
            .strictRendering(true)
            .addValueResolver(new ReflectionValueResolver())
            .addResultMapper(new HtmlEscaper(List.of(Variant.TEXT_HTML)))
            .build()
            .parse(
                BundledFiles.text("templates/" + path),
                Variant.forContentType(Variant.TEXT_HTML),
                path);
    List<ParameterDeclaration> declared = template.getParameterDeclarations();
    checkArgument(
        declared.size() == 1 && declared.get(0).getTypeInfo().equals("|" + type.getName() + "|"),
        "%s must declare one parameter, of type %s",
        path,
        type.getName());
    parameter = declared.get(0).getKey();
  }

  public String render(T value) {
    return template.data(parameter, value).render();
  }
}
