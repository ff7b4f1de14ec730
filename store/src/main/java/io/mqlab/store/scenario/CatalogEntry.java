package io.mqlab.store.scenario;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.mqlab.api.Io;
import io.mqlab.api.broker.Broker;
import io.mqlab.store.UserFiles;
import java.net.URL;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.io.FilenameUtils;
import org.apache.commons.io.IOUtils;

/**
 * A scenario file that has a {@code catalog} part: a known failure, and its fix.
 *
 * @param expected the rules of findings, of which the failure shows at least one
 * @param fix laid over the scenario, as flags would be
 * @param bug absent where the settings are to blame
 * @param text the file as it was written
 */
public record CatalogEntry(
    String name,
    String title,
    String mechanism,
    List<String> expected,
    ScenarioDraft scenario,
    ScenarioDraft fix,
    Optional<KnownBug> bug,
    String text) {

  /** Those that the plug-ins bring. */
  public static List<CatalogEntry> of(List<Broker> brokers) {
    return brokers.stream()
        .flatMap(broker -> broker.catalog().stream())
        .map(CatalogEntry::read)
        .toList();
  }

  public static CatalogEntry read(Path file) {
    return ScenarioFile.entry(file, UserFiles.text(file));
  }

  /** The fix, as {@code key=value}. */
  public List<String> changes() {
    ScenarioDraft safe = Secrets.replacedByReferences(fix);
    return Stream.concat(
            safe.options().entrySet().stream()
                .map(it -> it.getKey().key() + "=" + it.getValue().text()),
            safe.settings().entrySet().stream().map(it -> it.getKey() + "=" + it.getValue().text()))
        .toList();
  }

  private static CatalogEntry read(URL resource) {
    String text = Io.attempt("read " + resource, () -> IOUtils.toString(resource, UTF_8));
    return ScenarioFile.entry(Path.of(FilenameUtils.getName(resource.getPath())), text);
  }
}
