package dev.querytab.model.format;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;

class OfflineTemplateTest {
  @Test
  void aTemplateThatWasCheckedAgainstAnotherTypeIsRefused() {
    assertThatThrownBy(() -> new OfflineTemplate<>("email/message.html", String.class))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessage("email/message.html must declare one parameter, of type java.lang.String");
  }
}
