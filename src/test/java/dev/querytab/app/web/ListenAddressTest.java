package dev.querytab.app.web;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;

class ListenAddressTest {
  @Test
  void onlyAServerWithSignInListensBeyondLoopback() {
    assertThatThrownBy(() -> ListenAddress.claim("0.0.0.0", 0, false))
        .hasMessageContaining("there is no sign-in");
    ListenAddress everywhere = ListenAddress.claim("0.0.0.0", 0, true);
    assertThat(everywhere.host()).isEqualTo("0.0.0.0");
    assertThat(everywhere.url()).isEqualTo("http://127.0.0.1:" + everywhere.port());
    assertThatThrownBy(() -> ListenAddress.claim("bill.example.com", 0, true))
        .hasMessageContaining("not an IP address");
  }
}
