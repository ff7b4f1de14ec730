package io.mqlab.study.tune;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.mqlab.api.scenario.Scope;
import io.mqlab.store.run.RunFolder;
import io.mqlab.store.scenario.OptionValue;
import io.mqlab.store.scenario.Secrets;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;

/** Writes the settings for each kind of client, in a form that an application can load. */
final class PropertiesFiles {
  private PropertiesFiles() {}

  static void write(
      RunFolder folder,
      Map<String, OptionValue> settings,
      Map<String, String> changes,
      boolean hasConfig) {
    for (Scope scope : List.of(Scope.PRODUCER, Scope.CONSUMER)) {
      List<String> lines = new ArrayList<>();
      lines.add(
          changes.isEmpty()
              ? "# The starting settings: mqlab tune recommends no change. Its report says why."
              : "# The starting settings, with the changes that mqlab tune found.");
      if (hasConfig) {
        lines.add("# Add the settings of your --config file.");
      }
      changes.entrySet().stream()
          .filter(it -> !it.getKey().matches("(client|producer|consumer)\\..*"))
          .forEach(it -> lines.add("# They were measured with " + it + "."));
      Map<String, String> own = new TreeMap<>();
      for (Scope source : List.of(Scope.CLIENT, scope)) {
        settings.forEach(
            (name, value) -> {
              if (name.startsWith(source + ".")) {
                own.put(name.substring(name.indexOf('.') + 1), value.text());
              }
            });
      }
      own.forEach(
          (key, value) ->
              lines.add(
                  Secrets.isSecret(key, value) || value.contains("${env:")
                      ? "# Set " + key + " yourself."
                      : line(key, value)));
      folder.write(folder.path().resolve(scope + ".properties"), String.join("\n", lines) + "\n");
    }
  }

  /** Escaped by the library, which also writes a date that is of no use here. */
  private static String line(String key, String value) {
    Properties one = new Properties();
    one.setProperty(key, value);
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try {
      one.store(bytes, null);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toString(UTF_8).lines().skip(1).findFirst().orElseThrow();
  }
}
