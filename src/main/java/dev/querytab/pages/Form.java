package dev.querytab.pages;

import java.util.List;

/** A form that posts back to its page. Each button sends its own value as "action". */
public record Form(String path, List<Input> inputs, List<Page.Field> buttons) {
  /**
   * A field.
   *
   * @param label empty for a hidden one
   * @param choices if there are any, it is a list to choose from
   */
  public record Input(String name, String label, String value, String hint, List<String> choices) {
    static Input hidden(String name, String value) {
      return new Input(name, "", value, "", List.of());
    }
  }
}
