package dev.querytab.app.pages;

import java.util.List;

/**
 * A form that goes back to its page.
 *
 * @param changes whether it is posted, with each button sending its own value as "action"; if not,
 *     it only asks
 */
public record Form(String path, List<Input> inputs, List<Page.Field> buttons, boolean changes) {
  public Form(String path, List<Input> inputs, List<Page.Field> buttons) {
    this(path, inputs, buttons, true);
  }

  static Form asking(String path, List<Input> inputs, String button) {
    return new Form(path, inputs, List.of(new Page.Field("", button)), false);
  }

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
