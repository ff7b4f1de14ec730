package io.mqlab.kafka.files;

import io.mqlab.ability.settings.FileKey;
import io.mqlab.ability.settings.FileReading;
import io.mqlab.api.BadInputException;
import io.mqlab.api.scenario.Scope;
import io.mqlab.api.scenario.Settings;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.NoSuchAlgorithmException;
import java.security.URIParameter;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import javax.security.auth.login.AppConfigurationEntry;
import javax.security.auth.login.Configuration;

/** Logins, as the one line that the Java client takes. */
final class Jaas {
  static final String SETTING = "sasl.jaas.config";
  static final String KERBEROS = "com.sun.security.auth.module.Krb5LoginModule";
  private static final String SECTION = "KafkaClient";

  private Jaas() {}

  static String line(String module, String flag, Map<String, ?> options) {
    StringBuilder line = new StringBuilder(module + " " + flag);
    for (Map.Entry<String, ?> option : options.entrySet()) {
      String escaped = option.getValue().toString().replaceAll("[\\\\\"]", "\\\\$0");
      line.append(" %s=\"%s\"".formatted(option.getKey(), escaped.replace("\n", "\\n")));
    }
    return line + ";";
  }

  /** Puts in force a login that several keys make up. */
  static void apply(FileReading reading, List<FileKey> keys, String line) {
    reading.apply(keys.get(0), Scope.CLIENT, SETTING, line);
    keys.stream()
        .skip(1)
        .forEach(key -> reading.translate(key, Scope.CLIENT + "." + SETTING, null));
  }

  static Settings settings(Path file) {
    FileReading reading = new FileReading(file.toString(), List.of());
    apply(reading, List.of(new FileKey(file.toString(), 1, SECTION, "", 0, "")), entry(file));
    return reading.finish("a JAAS file", "");
  }

  /** The clients' section of a JAAS file. */
  static String entry(Path file) {
    if (!Files.isRegularFile(file)) {
      throw new BadInputException(file + ": there is no such file.");
    }
    AppConfigurationEntry[] entries;
    try {
      entries =
          Configuration.getInstance("JavaLoginConfig", new URIParameter(file.toUri()))
              .getAppConfigurationEntry(SECTION);
    } catch (NoSuchAlgorithmException | SecurityException e) {
      // The parser's complaints quote words of the text, and any of them may be the password.
      entries = null;
    }
    if (entries == null || entries.length != 1) {
      throw new BadInputException(
          ("%s needs a section with one login, of the form: %s { LoginModule required"
                  + " username=\"...\" password=\"...\"; };")
              .formatted(file, SECTION));
    }
    return line(
        entries[0].getLoginModuleName(), "required", new TreeMap<>(entries[0].getOptions()));
  }
}
