package dev.querytab.app.web;

import static dev.querytab.Fixtures.job;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Page;
import com.microsoft.playwright.options.ColorScheme;
import dev.querytab.Fixtures;
import dev.querytab.app.pages.PageUrl;
import dev.querytab.app.pages.SiteMap;
import io.quarkus.test.junit.QuarkusTest;
import java.net.URLEncoder;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

@QuarkusTest
class ImportBrowserTest extends ServerTestBase {
  @Test
  void aDroppedFileIsImportedAndItsMarkupStaysText() throws Exception {
    String markup = "<img src=x onerror=alert(1)>\"'{#if}</script>/?#%";
    Fixtures.Export script =
        job("s" + markup)
            .script()
            .by(markup)
            .labels(markup + "=" + markup, "team=" + markup)
            .sql("/* <s>gone</s> */ SELECT 1; SELECT 2");
    Fixtures.Export child =
        job(markup)
            .childOf("s" + markup)
            .by(markup)
            .reads("<img src=x>/%")
            .sql("SELECT `<img src=x>` FROM `d.<img src=x>` -- </code><img src=x>");
    String file =
        Stream.of(script, child, job("earlier").at("2026-06-01T18:00:00Z"))
            .map(Object::toString)
            .collect(Collectors.joining("\n"));
    TestServer server = serve();
    try (Browsers browsers = new Browsers()) {
      Page page = browsers.open(server, Browsers.DESKTOP, ColorScheme.LIGHT);
      page.navigate("/");
      Browsers.assertPresentable(page);
      page.evaluate(
          """
          text => {
            const dataTransfer = new DataTransfer();
            dataTransfer.items.add(new File([text], "<img src=x>.jsonl"));
            document.dispatchEvent(new DragEvent("drop", {dataTransfer, cancelable: true}));
          }
          """,
          file);
      page.waitForURL("**/import");
      assertThat(page.innerText("#results")).contains("<img src=x>.jsonl: 3 jobs (3 new)");

      page.navigate("/explore?by=user");
      assertThat(page.innerText("#rows")).contains(markup);
      Set<String> paths = new LinkedHashSet<>(SiteMap.fixedPaths());
      paths.add("/search?q=" + URLEncoder.encode(markup, UTF_8));
      for (String start : List.of("/", "/jobs", "/jobs/" + PageUrl.pathSegment(markup))) {
        page.navigate(start);
        page.locator("main a[href^='/']:not(.downloads a)")
            .all()
            .forEach(link -> paths.add(link.getAttribute("href").replaceFirst("#.*", "")));
      }
      assertThat(paths)
          .anyMatch(path -> path.startsWith("/users/%3Cimg"))
          .anyMatch(path -> path.startsWith("/tables/"))
          .anyMatch(path -> path.startsWith("/jobs/s%3Cimg"));
      for (String path : paths) {
        assertThat(page.navigate(path).status()).as(path).isEqualTo(200);
        assertThat(page.locator("main img, main s, main script").count()).as(path).isZero();
      }
    }
  }
}
