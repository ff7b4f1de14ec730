package io.mqlab.report.page;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.mustachejava.DefaultMustacheFactory;
import com.github.mustachejava.MustacheFactory;
import com.github.mustachejava.resolver.ClasspathResolver;
import io.mqlab.api.Io;
import io.mqlab.store.run.Json;
import java.io.StringWriter;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** One offline HTML file. Its policy lets nothing load, and only its own script and style run. */
public final class Page {
  private static final String HOME = "io/mqlab/report/";
  private static final String UPLOT = "META-INF/resources/webjars/uplot/1.6.30/";
  private static final List<String> SCRIPTS =
      List.of("page/page.js", "page/paint.js", "page/controls.js", "page/charts.js");
  private static final MustacheFactory TEMPLATES =
      new DefaultMustacheFactory(new ClasspathResolver(HOME));

  /** Gives the map its declared type, without which a chart would not name its own. */
  private record Embedded(Map<String, Chart> byId) {}

  private Page() {}

  /**
   * Draws a page. Beside the view, its template can read {@code verdict}, {@code tone} and {@code
   * charts}.
   *
   * @param template the body's mustache template, under {@code io/mqlab/report/}
   * @param charts by the id of the empty element in which each is to be drawn
   * @param assets more {@code .css} and {@code .js} files from under the same folder
   */
  public static String render(
      Heading heading,
      String subject,
      String template,
      Object view,
      Map<String, Chart> charts,
      List<String> assets) {
    String style =
        read(UPLOT + "dist/uPlot.min.css") + read(HOME + "page/page.css") + read(assets, ".css");
    String script =
        "/*\n%s*/\n".formatted(read(UPLOT + "LICENSE"))
            + read(UPLOT + "dist/uPlot.iife.min.js")
            + read(SCRIPTS, ".js")
            + read(assets, ".js");
    Map<String, Object> common =
        Map.of("verdict", heading.word(), "tone", heading.tone(), "charts", charts);
    return fill(
        "page/frame.mustache",
        Map.of(
            "title", heading.word() + ": " + subject + " - mqlab",
            "style", style,
            "styleHash", hash(style),
            "script", script,
            "scriptHash", hash(script),
            // With no "<" in it, no text can end the script element or open a comment.
            "charts", Json.line(new Embedded(charts)).replace("<", "\\u003c"),
            "body", fill(template, common, view)));
  }

  private static String fill(String template, Object... scopes) {
    return TEMPLATES.compile(template).execute(new StringWriter(), scopes).toString();
  }

  private static String read(List<String> assets, String suffix) {
    return assets.stream()
        .filter(name -> name.endsWith(suffix))
        .map(name -> read(HOME + name))
        .collect(Collectors.joining());
  }

  // A browser turns every line end into LF before it takes the hash.
  private static String read(String resource) {
    return Io.resourceText(Page.class, "/" + resource)
        .lines()
        .collect(Collectors.joining("\n", "", "\n"));
  }

  private static String hash(String text) {
    try {
      byte[] digest = MessageDigest.getInstance("SHA-256").digest(text.getBytes(UTF_8));
      return "sha256-" + Base64.getEncoder().encodeToString(digest);
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("every JDK has SHA-256", e);
    }
  }
}
