package dev.querytab.model.tools;

import static java.util.Objects.requireNonNull;

import dev.querytab.model.format.Urls;
import dev.querytab.model.input.InputException;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * How a tool's workloads link back to it.
 *
 * @param url where the tool is, for {url}
 * @param templates the first whose placeholders all have a value makes the link
 */
public record ToolLink(String tool, @Nullable String url, List<String> templates) {
  public static final String LABEL = "label:";

  private static final List<String> PLACEHOLDERS =
      List.of("url", "id", "prefix", "project", "location", "type", "package", "file");

  private static final Pattern PLACEHOLDER = Pattern.compile("\\{([^{}]*)}");

  /** Returns the text if it is a template that gives an http or https address. */
  public static String parseTemplate(String text) {
    for (String name : placeholders(text)) {
      if (!PLACEHOLDERS.contains(name) && !name.matches(LABEL + ".+")) {
        throw new InputException(
            "{%s} is no placeholder. Use one of: %s, %sKEY"
                .formatted(name, String.join(", ", PLACEHOLDERS), LABEL));
      }
    }
    String sample =
        PLACEHOLDER.matcher(text.strip().replaceFirst("^\\{url}", "https://host")).replaceAll("x");
    if (!Urls.isWeb(sample) || sample.contains("{") || sample.contains("}")) {
      throw InputException.ofValue(
          text, "must begin with https://, http:// or {url}, and have no space or stray brace");
    }
    return text.strip();
  }

  private static List<String> placeholders(String template) {
    return PLACEHOLDER.matcher(template).results().map(found -> found.group(1)).toList();
  }

  /** The templates that can give a link: without the tool's address, those that do not need it. */
  public List<String> usable() {
    return templates.stream()
        .filter(template -> url != null || !template.contains("{url}"))
        .toList();
  }

  /** The placeholders whose values come from a workload's jobs. */
  public List<String> jobPlaceholders() {
    return usable().stream()
        .flatMap(template -> placeholders(template).stream())
        .filter(name -> name.equals("project") || name.equals("location") || name.startsWith(LABEL))
        .toList();
  }

  /** Null if each template lacks a value. */
  public @Nullable String fill(Map<String, String> values) {
    Function<String, @Nullable String> escaped =
        name ->
            name.equals("url")
                ? url
                : values.containsKey(name) ? Urls.escape(values.get(name)) : null;
    return templates.stream()
        .filter(
            template ->
                placeholders(template).stream().allMatch(name -> escaped.apply(name) != null))
        .map(
            template ->
                PLACEHOLDER
                    .matcher(template)
                    .replaceAll(
                        found ->
                            Matcher.quoteReplacement(
                                requireNonNull(escaped.apply(found.group(1))))))
        .findFirst()
        .orElse(null);
  }
}
