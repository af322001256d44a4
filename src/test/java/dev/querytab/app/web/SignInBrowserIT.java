package dev.querytab.app.web;

import static dev.querytab.Fixtures.job;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Page;
import com.microsoft.playwright.options.ColorScheme;
import dev.querytab.CliTestBase;
import dev.querytab.RunningServer;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The forms as a browser sends them, under the pages' content policy. */
class SignInBrowserIT extends CliTestBase {
  private static final String PASSWORD = "plum kettle in orbit";

  @Test
  void signInAndOut() throws Exception {
    cli.load(job("a"));
    try (Browsers browsers = new Browsers();
        RunningServer server =
            RunningServer.start(
                Map.of("HOME", home.toString(), "QUERYTAB_AUTH_VIEWER_PASSWORD", PASSWORD),
                "serve")) {
      Page page = browsers.open(server, Browsers.PHONE, ColorScheme.DARK);
      page.navigate("/budgets");
      Browsers.assertPresentable(page);
      page.getByLabel("Password").fill(PASSWORD);
      page.keyboard().press("Enter");
      page.waitForURL("**/budgets");
      page.click(".open-sidebar");
      assertThat(page.locator(".account").innerText()).contains("Signed in as viewer");
      Browsers.assertPresentable(page);
      page.getByText("Sign out").click();
      page.waitForURL("**/sign-in");
      page.navigate("/jobs");
      assertThat(page.url()).endsWith("/sign-in?next=%2Fjobs");
    }
  }
}
